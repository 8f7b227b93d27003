// Measures a 100 MB transcript, and how soon an event shows on an open page.
import { writeFileSync } from 'node:fs';
import { loadavg } from 'node:os';
import { transcriptPath } from '../../../tower/src/runs/folder.ts';
import { says, uses } from '../support/claude-lines.ts';
import { button, see, startSite, test, visit } from '../support/site.ts';
import { tell } from '../support/timing.ts';

test('bench', async () => {
  await using site = await startSite({ agents: { worker: 'entry = true' } });
  const { factory } = site;
  await factory.push({
    agents: { worker: 'entry = true\nrunner = "claude"' },
    rest: site.runnerLike('claude'),
  });
  const page = await site.signedIn('admin');
  /** When the text is first in the page, by the clock that this process shares. */
  const shownAt = (text: string) =>
    page.evaluate(
      (sought) =>
        new Promise<number>((resolve) => {
          const look = () => document.body?.textContent?.includes(sought) && resolve(Date.now());
          new MutationObserver(look).observe(document, {
            subtree: true,
            childList: true,
            characterData: true,
          });
          look();
        }),
      text,
    );
  async function measure(
    name: string,
    count: number,
    prepare: (round: number) => Promise<[string, () => Promise<unknown>]>,
  ) {
    const times = [];
    for (let round = 0; round < count; round++) {
      const [text, act] = await prepare(round);
      await page.waitForTimeout(300 + round * 7);
      const shown = shownAt(text);
      const start = Date.now();
      await act();
      times.push((await shown) - start);
    }
    tell(name, times);
  }

  await factory.trigger('worker');
  const run = await factory.next('worker');
  await visit(page, '/');
  await measure('Help request to the Overview', 20, async (round) => [
    `Question ${round}?`,
    () => run.call('layover_help', { summary: `Question ${round}?` }),
  ]);
  await visit(page, `/runs/${run.id}`);
  await measure('Printed line to the transcript', 20, async (round) => [
    `Line ${round}.`,
    () => run.print(says(`Line ${round}.`)),
  ]);
  await run.exit();
  await factory.settled(run);

  const step = `${says('Looking at the next file.')}\n${uses('Read', { file_path: 'src/a.ts' }, 'const value = compute(input);\n'.repeat(40))}\n`;
  writeFileSync(
    transcriptPath(factory.tower.dataDir, run.id),
    `${says('First words')}\n${step.repeat(1e8 / step.length)}${says('Last words')}\n`,
  );
  const opens = [];
  for (let round = 0; round < 7; round++) {
    const start = Date.now();
    await page.goto(`/runs/${run.id}`, { waitUntil: 'commit' });
    opens.push((await shownAt('Last words')) - start);
  }
  tell('Open 100 MB, as a full page load', opens);

  await measure('Open 100 MB, by a link in the console', 7, async () => {
    await page.locator('main a[href^="/itineraries/"]').click();
    const link = page.locator('main ol a[href^="/runs/"]');
    await page.getByRole('heading', { name: 'Timeline' }).waitFor();
    return ['Last words', () => link.dispatchEvent('click')];
  });

  const frames = await page.getByRole('region', { name: 'Transcript' }).evaluate(async (element) => {
    const times = [];
    for (let frame = 0; frame < 600; frame++) {
      const start = performance.now();
      element.scrollTop -= 100;
      await new Promise(requestAnimationFrame);
      times.push(performance.now() - start);
    }
    return times;
  });
  tell('Frame while scrolling back', frames);
  const toStart = () =>
    button(page, 'Start')
      .click()
      .then(() => see(page, 'First words'));
  await measure('Jump to the end', 7, () =>
    toStart().then(() => ['Last words', () => button(page, 'End').dispatchEvent('click')]),
  );
  const box = page.getByLabel('Search the transcript');
  await box.fill('last WORDS');
  await measure('Search through all of it', 7, () =>
    toStart().then(() => ['Last words', () => box.press('Enter')]),
  );
  console.log(`Load average: ${loadavg()[0]?.toFixed(1)}`);
});
