import { expect } from 'vitest';
import { routes } from '../../tower/test/support/tower.ts';
import { ask, button, gone, see, startSite, test, visit } from './support/site.ts';

test('held work is extended, and a queued flight and then its itinerary are cancelled', async () => {
  await using site = await startSite({
    agents: { lead: 'entry = true', writer: '', editor: '' },
    defaults: 'max_concurrent_runs = 1\nmax_hops = 4\nfuel_usd = 1\nrunner = "paid"',
    rest: routes('lead -> writer,editor'),
  });
  const { factory } = site;
  const page = await site.signedIn('admin');
  const dialog = page.getByRole('dialog');
  const id = await factory.trigger('lead');
  const lead = await factory.next('lead');
  await lead.send('writer', 'Write it');
  await lead.send('editor', 'Edit it');
  await visit(page, `/itineraries/${id}`);
  const toWriter = page.getByRole('listitem').filter({ has: page.getByText('lead to writer') });
  await see(toWriter, 'Queued');
  await button(toWriter, 'Cancel').click();
  await button(dialog, 'Cancel it').click();
  await see(toWriter, 'Cancelled');
  const { flights } = await factory.show(id);
  expect(Object.fromEntries(flights.map(({ to, state }) => [to, state]))).toMatchObject({
    writer: 'cancelled',
    editor: 'queued',
  });

  await button(page, 'Extend').click();
  await button(dialog, 'Extend').click();
  await dialog.getByRole('alert').waitFor();
  await dialog.getByLabel('More Hops').fill('3');
  await button(dialog, 'Extend').click();
  await see(page, /^\d of 7$/);
  expect((await factory.show(id)).rails).toMatchObject({ hops: { limit: 7 }, fuelUsd: { limit: 1 } });

  await lead.spend(1);
  await lead.exit();
  await factory.quiet(id);
  const item = (await factory.inbox()).find(({ category }) => category === 'fuel');
  await visit(page, `/inbox?item=${item!.id}`);
  await button(page, 'Extend').click();
  expect(await dialog.getByLabel('More Fuel').inputValue()).toBe('5');
  await dialog.getByLabel('More Fuel').fill('2.55');
  await button(dialog, 'Extend').click();
  const editor = await factory.next('editor');
  expect((await factory.show(id)).rails.fuelUsd.limit).toBe(3.55);

  await visit(page, `/itineraries/${id}`);
  await ask(page, 'Cancel itinerary', 'Cancel it');
  await editor.gone;
  expect((await factory.quiet(id)).state).toBe('cancelled');
  await gone(page, 'Cancel itinerary');
  expect(factory.puppets.started.map(({ agent }) => agent)).toEqual(['lead', 'editor']);
});

test('an itinerary shows the one it spawned, and what both cost', async () => {
  await using site = await startSite({
    agents: { scout: 'entry = true', fixer: '' },
    defaults: 'runner = "paid"\nfuel_usd = 5',
    rest: routes('scout -> fixer; mode = "spawn"'),
  });
  const { factory } = site;
  const page = await site.signedIn('viewer');
  const id = await factory.trigger('scout', 'Find faults');
  const scout = await factory.next('scout');
  await visit(page, `/itineraries/${id}`);
  await scout.spend(0.5);
  await scout.send('fixer', 'Fix the leak');
  await scout.exit();
  const fixer = await factory.next('fixer');
  await fixer.spend(1.25);
  await fixer.exit();

  await see(page, '2 itineraries, $1.75 in all');
  await page.getByRole('link', { name: /Fix the leak.*Spawned.*\$1\.25/ }).click();
  await page.waitForURL(`/itineraries/${(await factory.settled(fixer)).itineraryId}`);
  await page.getByRole('heading', { name: 'Fix the leak' }).waitFor();
  await see(page, '2 itineraries, $1.75 in all');
  await page.getByRole('link', { name: /Find faults.*Triggered.*\$0\.50/ }).click();
  await page.waitForURL(`/itineraries/${id}`);
});
