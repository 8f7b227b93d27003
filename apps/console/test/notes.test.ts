import { expect } from 'vitest';
import { ask, button, hold, html, see, startSite, test, visit } from './support/site.ts';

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
  const release = await hold(page, /memory\.show/);
  await Promise.all([page.waitForResponse(/memory\.edit/), button(page, 'Save').click()]);
  // A round trip, so that the page has had its turn to act on the answer.
  await page.evaluate(() => fetch('/trpc/auth.status').then(() => {}));
  expect(await page.getByRole('button', { name: 'Edit', exact: true, disabled: false }).count()).toBe(0);
  release();
  await button(page, 'Edit').click();
  expect(await editor.inputValue()).toBe('First\n');
});

test('long notes are fetched once, and their end is edited with the rest kept or deleted', async () => {
  await using site = await startSite({ agents: { writer: 'entry = true' } });
  const { memory } = site.factory.api;
  const text = Array.from({ length: 30_000 }, (_, index) => `Note ${index}\n`).join('');
  await memory.edit.mutate({ text, basedOn: 0 });
  const page = await site.signedIn('operator');
  let fetches = 0;
  page.on('request', (request) => request.url().includes('memory.show') && fetches++);
  await visit(page, '/logbook');
  await Promise.all([page.waitForResponse(/memory\.history/), site.factory.trigger('writer')]);
  expect((await page.locator('main pre').textContent()) === text).toBe(true);
  expect(fetches).toBe(1);

  const editor = page.getByRole('textbox', { name: 'Notes' });
  await button(page, 'Edit').click();
  expect((await editor.inputValue()).slice(0, 20)).toMatch(/^Note [1-9]\d+\n/);
  await editor.press('Control+End');
  await editor.pressSequentially('More');
  await button(page, 'Save').click();
  await button(page, 'Edit').click();
  expect((await memory.show.query()).text === `${text}More\n`).toBe(true);
  await editor.fill('A summary');
  await page.getByLabel(/^Delete the/).check();
  await button(page, 'Save').click();
  await editor.waitFor({ state: 'hidden' });
  expect((await memory.show.query()).text).toBe('A summary\n');
});

test('a long list holds five pages at a time, and leads back to its start', async () => {
  await using site = await startSite({ agents: { writer: 'entry = true' } });
  for (let basedOn = 0; basedOn < 90; basedOn++)
    await site.factory.api.memory.edit.mutate({ text: `Edit ${basedOn}.`, basedOn });
  const page = await site.signedIn('viewer');
  await visit(page, '/logbook');
  const history = page.locator('main ol');
  for (const last of [60, 45, 30, 15, 0]) {
    await button(page, 'Show more').click();
    await see(history, `Edit ${last}.`);
  }
  expect(await history.getByRole('listitem').count()).toBe(75);
  await button(page, 'Back to the start of the list').click();
  await see(history, 'Edit 89.');
});

test('a learning is kept, and then dropped', async () => {
  await using site = await startSite({ agents: { writer: 'entry = true' } });
  const { factory } = site;
  const page = await site.signedIn('operator');
  await factory.trigger('writer');
  await (await factory.next('writer')).call('layover_learn', {
    text: 'Count the syllables twice',
    impact: 'low',
  });
  await visit(page, '/agents/writer?tab=learnings');
  await button(page, 'Keep').click();
  await see(page, 'Permanent');
  await ask(page, 'Drop', 'Drop');
  expect((await factory.api.learnings.list.query()).items).toMatchObject([{ state: 'dropped' }]);
});
