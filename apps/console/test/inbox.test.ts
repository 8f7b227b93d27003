import { expect } from 'vitest';
import { routes } from '../../tower/test/support/tower.ts';
import { ask, button, hold, see, startSite, test, visit } from './support/site.ts';

test('of two people who settle one item, the second is told and keeps their text', async () => {
  await using site = await startSite({ agents: { writer: 'entry = true' } });
  const { factory } = site;
  await factory.trigger('writer');
  const run = await factory.next('writer');
  await run.call('layover_help', { summary: 'Which pond?' });
  const [item] = await factory.inbox();
  const [winner, loser] = [await site.signedIn('admin'), await site.signedIn('operator')];
  for (const page of [winner, loser]) {
    await visit(page, `/inbox?item=${item!.id}`);
    await page.getByLabel('Your answer').fill('Mine');
  }
  await button(winner, 'Send answer').click();
  await see(loser, 'admin@example.com settled this');
  await button(loser, 'Send answer').click();
  await see(loser, /no longer open. admin@example.com settled it/);
  expect(await loser.getByLabel('Your answer').inputValue()).toBe('Mine');

  for (const summary of ['One more?', 'And another?']) await run.call('layover_help', { summary });
  await see(winner, 'And another?');
  await winner.getByLabel('Select all').check();
  await ask(winner, 'Dismiss 3', 'Dismiss');
  await see(winner, 'Nothing needs you');
});

test('someone whose bulk action comes second is told, though the items have left the page', async () => {
  await using site = await startSite({ agents: { writer: 'entry = true' } });
  const { inbox } = site.factory.api;
  const page = await site.signedIn('operator');
  await visit(page, '/inbox');
  await page.getByLabel('Select all').check();
  await button(page, 'Dismiss 1').click();
  const release = await hold(page, /inbox\.resolve/);
  await button(page.getByRole('dialog'), 'Dismiss').click();
  await inbox.resolve.mutate({ id: (await inbox.list.query()).items[0]!.id });
  await see(page, 'Nothing needs you');
  release();
  await see(page, /0 of 1 done.*no longer open/s);
});

test('a flight is rejected, and a failed itinerary is dismissed', async () => {
  await using site = await startSite({
    agents: { writer: 'entry = true', editor: '' },
    defaults: 'max_recovery_attempts = 0',
    rest: routes('writer -> editor; approval = true'),
  });
  const { factory } = site;
  const page = await site.signedIn('operator');
  const id = await factory.trigger('writer');
  const run = await factory.next('writer');
  await run.send('editor', 'A draft');
  await visit(page, '/inbox?kind=approval');
  await ask(page, 'Reject', 'Reject', { Reason: 'Too early' });
  await expect.poll(async () => (await factory.show(id)).flights.at(-1)?.state).toBe('cancelled');

  await run.exit(1);
  await visit(page, `/itineraries/${id}`);
  await ask(page, 'Dismiss', 'Dismiss');
  await expect.poll(factory.inbox).toEqual([]);
});
