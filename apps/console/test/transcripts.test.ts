import { readFileSync } from 'node:fs';
import { expect } from 'vitest';
import { button, see, startSite, test, visit } from './support/site.ts';

const clis = ['claude', 'codex', 'copilot', 'gemini', 'opencode'];

test('each CLI is shown as messages and tool calls, and a long transcript is followed and searched', async () => {
  await using site = await startSite({ agents: { plain: 'entry = true' } });
  const { factory } = site;
  const agents = Object.fromEntries(clis.map((cli) => [cli, `entry = true\nrunner = "${cli}"`]));
  await factory.push({
    agents: { ...agents, plain: 'entry = true' },
    rest: clis.map(site.runnerLike).join('\n'),
  });
  const page = await site.signedIn('viewer');
  for (const cli of clis) {
    await factory.trigger(cli);
    const run = await factory.next(cli);
    await run.print(
      readFileSync(
        new URL(`../../tower/test/fixtures/clis/transcripts/${cli}-success.jsonl`, import.meta.url),
        'utf8',
      ).trim(),
    );
    await run.exit();
    await visit(page, `/runs/${run.id}`);
    for (const name of ['Tool call', 'Result', 'Message'])
      await page.getByRole('img', { name }).first().waitFor();
    await button(page, 'Raw').click();
    await see(page, /^\{"type":/);
  }

  await factory.trigger('plain');
  const run = await factory.next('plain');
  await run.print(Array.from({ length: 20_000 }, (_, index) => `line ${index} ${'.'.repeat(40)}`).join('\n'));
  await visit(page, `/runs/${run.id}`);
  const transcript = page.getByRole('region', { name: 'Transcript' });
  await see(transcript, 'line 19999 ');
  await run.print(`${'more\n'.repeat(200)}the very end`);
  await see(transcript, 'the very end');
  await page.getByLabel('Search the transcript').fill('LINE 7000 ');
  await page.keyboard.press('Enter');
  await see(transcript, 'line 6999 ');
  expect(await transcript.locator('mark').textContent()).toBe('line 7000 ');
  await button(page, 'Start').click();
  await see(transcript, 'line 0 ');
});
