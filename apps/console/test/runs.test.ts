import { expect } from 'vitest';
import { anonymous, commit, createScratch, git, teamIn, write } from '../../tower/test/workspaces/support.ts';
import { ask, button, html, see, startSite, test, visit } from './support/site.ts';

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

test('an open dialog does not turn into another action when the run ends', async () => {
  await using site = await startSite({ agents: { writer: 'entry = true' } });
  const page = await site.signedIn('operator');
  await site.factory.trigger('writer');
  const run = await site.factory.next('writer');
  await visit(page, `/runs/${run.id}`);
  await button(page, 'Cancel run').click();
  await run.exit();
  await see(page, 'Succeeded');
  expect(await page.getByRole('dialog').count()).toBe(0);
});

test('an instruction that is being written outlasts the run’s replacement', async () => {
  await using site = await startSite({ agents: { writer: 'entry = true' } });
  const page = await site.signedIn('operator');
  await site.factory.trigger('writer');
  const { id } = await site.factory.next('writer');
  await visit(page, `/runs/${id}`);
  await button(page, 'Steer').click();
  await page.getByLabel('Instruction').fill('Half a thought');
  await site.factory.api.runs.steer.mutate({ id, text: 'Someone else was first' });
  await see(page, 'Open the run that replaced it');
  expect(await page.getByLabel('Instruction').inputValue()).toBe('Half a thought');
  await button(page, 'Not now').click();
  expect(await page.getByRole('button', { name: /^(Steer|Retry)$/ }).count()).toBe(0);
});
