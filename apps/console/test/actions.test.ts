import { expect } from 'vitest';
import { createClient } from '../../tower/src/api/client.ts';
import { password } from '../../tower/test/accounts/support.ts';
import { routes } from '../../tower/test/support/tower.ts';
import { anonymous, commit, createScratch, git, teamIn, write } from '../../tower/test/workspaces/support.ts';
import { ask, button, gone, see, startSite, test, visit } from './support/site.ts';

const html = '<img src=x><b>bold</b>';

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

test('a failed run is retried on its own version, and then on the active one', async () => {
  const saying = (prompt: string) => ({
    agents: { writer: `entry = true\nprompt = "${prompt}"` },
    defaults: 'max_recovery_attempts = 0',
  });
  await using site = await startSite(saying('Old words.'));
  const { factory } = site;
  const page = await site.signedIn('operator');
  await factory.trigger('writer');
  const first = await factory.next('writer');
  await factory.push(saying('New words.'));
  await visit(page, `/runs/${first.id}`);
  await first.exit(1);
  await ask(page, 'Retry', 'Retry');
  const second = await factory.next('writer');
  expect(second.payload).toContain('Old words.');
  await page.waitForURL(`/runs/${second.id}`);

  await button(page, 'Cancel run').waitFor();
  await second.exit(1);
  await button(page, 'Retry').click();
  await page.getByLabel(/active version/).check();
  await button(page.getByRole('dialog'), 'Retry').click();
  const third = await factory.next('writer');
  expect(third.payload).toContain('New words.');
  await page.waitForURL(`/runs/${third.id}`);
});

test('a pipeline is switched off and on again', async () => {
  await using site = await startSite({
    agents: { sweeper: '' },
    rest: '[pipelines.sweep]\nentry = "sweeper"\ntrigger = { every = "30d" }',
  });
  const page = await site.signedIn('operator');
  await visit(page, '/');
  for (const on of [false, true]) {
    await page.getByRole('switch', { name: 'Pipeline sweep', checked: !on }).click();
    await page.getByRole('switch', { name: 'Pipeline sweep', checked: on }).waitFor();
    expect((await site.factory.api.factories.status.query()).pipelines).toMatchObject([{ on }]);
  }
});

test('a run’s diff appears when it ends, with committed and uncommitted work as text', async () => {
  await using scratch = createScratch();
  const repository = scratch.repository('app', { 'app.txt': 'kept\nold\n' });
  await using site = await startSite(teamIn(repository), { env: anonymous });
  const page = await site.signedIn('viewer');
  await site.factory.trigger('build');
  const run = await site.factory.next('developer');
  await visit(page, `/runs/${run.id}?tab=diff`);
  await see(page, 'No diff');
  commit(run.cwd, { 'app.txt': 'kept\nnew\n' });
  write(run.cwd, { 'page.html': `${html}\n` });
  await run.exit();

  await see(page, '2 files changed +2 −1');
  const diff = page.getByRole('tabpanel');
  expect(await diff.locator('pre .text-bad').allTextContents()).toEqual(['-old\n']);
  expect(await diff.locator('pre .text-good').allTextContents()).toEqual(['+new\n', `+${html}\n`]);
  const savedRef = await diff.locator('code').textContent();
  expect(git(repository, 'show', `${savedRef}:page.html`)).toBe(html);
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

test('edits to memory and the Logbook keep what an agent notes meanwhile', async () => {
  await using site = await startSite({ agents: { writer: 'entry = true' } });
  const { factory } = site;
  const page = await site.signedIn('operator');
  const editor = page.getByRole('textbox', { name: 'Notes' });
  await factory.trigger('writer');
  const run = await factory.next('writer');
  for (const { path, tool, agent } of [
    { path: '/agents/writer?tab=memory', tool: 'layover_memory_write', agent: 'writer' },
    { path: '/logbook', tool: 'layover_logbook_append' },
  ]) {
    const stored = async () => (await factory.api.memory.show.query({ agent })).text;
    await run.call(tool, { text: 'A wrong note' });
    await visit(page, path);
    await button(page, 'Edit').click();
    expect(await editor.inputValue()).toContain('A wrong note');
    await editor.fill(`Corrected\n${html}`);
    await run.call(tool, { text: 'A later note' });
    await button(page, 'Save').click();
    await editor.waitFor({ state: 'hidden' });
    const saved = await stored();
    expect(saved.split(/\n### .*\n\n/)).toEqual([`Corrected\n${html}\n`, 'A later note\n']);
    await expect.poll(() => page.locator('main pre').textContent()).toBe(saved);
    await see(page, 'Edited by operator@example.com');

    await page.getByRole('button', { name: /A wrong note/ }).click();
    await see(page.locator('main pre'), 'A wrong note');
    expect(await stored()).toBe(saved);
  }
});

test('an edit that follows one’s own starts from what was saved, however slow the network', async () => {
  await using site = await startSite({ agents: { writer: 'entry = true' } });
  const page = await site.signedIn('operator');
  const editor = page.getByRole('textbox', { name: 'Notes' });
  await visit(page, '/logbook');
  await button(page, 'Edit').click();
  await editor.fill('First');
  let release = () => {};
  const released = new Promise<void>((resolve) => {
    release = resolve;
  });
  await page.route(/memory\.show/, (route) => released.then(() => route.continue()));
  await Promise.all([page.waitForResponse(/memory\.edit/), button(page, 'Save').click()]);
  // A round trip, so that the page has had its turn to act on the answer.
  await page.evaluate(() => fetch('/trpc/auth.status').then(() => {}));
  expect(await button(page, 'Edit').count()).toBe(0);
  release();
  await button(page, 'Edit').click();
  expect(await editor.inputValue()).toBe('First\n');
});

test('an API token works from when it is created until it is revoked', async () => {
  await using site = await startSite({ agents: { writer: '' }, rest: '[pipelines.write]\nentry = "writer"' });
  const { factory } = site;
  const page = await site.signedIn('operator');
  await visit(page, '/settings?tab=tokens');
  await button(page, 'New token').click();
  await page.getByLabel('Name', { exact: true }).fill('Nightly');
  await page.getByLabel('Limit it to one pipeline').selectOption('write');
  await button(page, 'Create').click();
  const token = (await page.getByRole('status').locator('code').textContent())!;
  await see(page, 'operator@example.com · only write in test');
  const [made] = (await factory.api.tokens.list.query({})).items;
  expect(made).toMatchObject({ name: 'Nightly', role: 'operator', scope: { pipeline: 'write' } });
  expect((Date.parse(made!.expiresAt!) - Date.parse(made!.createdAt)) / 86_400_000).toBeCloseTo(90);
  const script = createClient({ url: factory.tower.url, token });
  const trigger = () => script.itineraries.trigger.mutate({ name: 'write', body: 'From a script' });
  await trigger();
  expect((await factory.next('writer')).payload).toContain('From a script');

  await ask(page, 'Revoke', 'Revoke');
  await see(page, 'No tokens');
  await expect(trigger()).rejects.toMatchObject({ data: { code: 'UNAUTHORIZED' } });
  await gone(page, token);
});

test('a changed password replaces the old one, and signs out other browsers', async () => {
  await using site = await startSite({ agents: { writer: 'entry = true' } });
  const [page, other] = [await site.signedIn('viewer'), await site.stranger()];
  async function signIn(text: string) {
    await other.getByLabel('E-mail').fill('viewer@example.com');
    await other.getByLabel('Password').fill(text);
    await button(other, 'Sign in').click();
  }
  await other.goto('/login');
  await see(other, 'This Tower has no admin yet');
  await signIn(password);
  await see(other, 'Running now');

  const changed = 'a quite different phrase';
  const dialog = page.getByRole('dialog');
  await visit(page, '/settings?tab=account');
  await button(page, 'Change password').click();
  await dialog.getByLabel('Current password').fill('not the password');
  await dialog.getByLabel('New password').fill(changed);
  await button(dialog, 'Change').click();
  await dialog.getByRole('alert').waitFor();
  await dialog.getByLabel('Current password').fill(password);
  await button(dialog, 'Change').click();
  await dialog.waitFor({ state: 'hidden' });
  await visit(page, '/');
  await see(page, 'Running now');

  await other.waitForURL(/login/);
  await signIn(password);
  await other.locator('form').getByRole('alert').waitFor();
  await signIn(changed);
  await see(other, 'Running now');
});
