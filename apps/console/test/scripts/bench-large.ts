// Measures pages on a small and a large input each, to show how their cost grows.
import { learnings } from '@layover/db/schema';
import type { Locator } from 'playwright-core';
import { type FactorySketch, routes } from '../../../tower/test/support/tower.ts';
import { button, startSite, test, visit } from '../support/site.ts';
import { tell } from '../support/timing.ts';

/** From a click until `selector` matches and a frame is drawn, and the longest that the page froze meanwhile. */
const timeClick = (target: Locator, selector: string) =>
  target.evaluate(async (element: HTMLElement, selector) => {
    const start = performance.now();
    let [last, frozen] = [start, 0];
    element.click();
    for (let frames = 0; frames < 2; frames += document.querySelector(selector) ? 1 : 0) {
      await new Promise(requestAnimationFrame);
      frozen = Math.max(frozen, performance.now() - last);
      last = performance.now();
    }
    return { ms: last - start, frozen };
  }, selector);

async function measure(name: string, once: () => ReturnType<typeof timeClick>) {
  const rounds = [];
  while (rounds.length < 3) rounds.push(await once());
  tell(
    name,
    rounds.map(({ ms }) => ms),
  );
  tell(
    '  its longest frame',
    rounds.map(({ frozen }) => frozen),
  );
}

/** Teams of five in a tree. Each lead fans out to four, who join before it, and hands on to two more leads. */
function teams(agents: number): FactorySketch {
  const names = Array.from({ length: agents }, (_, index) => `agent-${index}`);
  const specs = Array.from({ length: agents / 5 }, (_, team) => {
    const [lead, ...others] = names.slice(team * 5, team * 5 + 5);
    const above = team > 0 ? [`agent-${Math.floor((team - 1) / 2) * 5} -> ${lead}`] : [];
    return [`${lead} -> ${others}`, `${others} -> ${lead}; join = "all"`, ...above];
  });
  return {
    defaults: 'max_hops = 30',
    agents: Object.fromEntries(names.map((name) => [name, ''])),
    rest: `[pipelines.work]\nentry = "agent-0"\n${routes(...specs.flat())}`,
  };
}

test('large inputs', async () => {
  await using site = await startSite(teams(20));
  const { factory } = site;
  const { api } = factory;
  const page = await site.signedIn('admin');
  const tab = (name: string) => page.getByRole('tab', { name });

  for (const agents of [20, 200]) {
    await factory.push(teams(agents));
    await measure(`The map of ${agents} agents`, async () => {
      await visit(page, '/costs');
      return timeClick(page.getByRole('link', { name: 'Overview' }), '.chart-paper a');
    });
  }

  const note = 'The tax tests need their fixtures built first, and take four minutes on a cold cache.\n';
  for (const megabytes of [1, 10]) {
    const text = note.repeat((megabytes * 1e6) / note.length);
    await api.memory.edit.mutate({ text, basedOn: (await api.memory.show.query()).revision });
    await measure(`Open ${megabytes} MB of notes`, async () => {
      await visit(page, '/costs');
      return timeClick(page.getByRole('link', { name: 'Logbook' }), 'main pre');
    });
    await measure(`Start to edit ${megabytes} MB of notes`, async () => {
      const times = await timeClick(button(page, 'Edit'), 'main textarea');
      await button(page, 'Discard').click();
      return times;
    });
  }

  for (const [agent, count] of [
    ['agent-0', 50],
    ['agent-1', 5000],
  ] as const) {
    const rows = Array.from({ length: count }, (_, index) => ({
      id: `lrn_${count}${String(index).padStart(8, '0')}`,
      factory: 'test',
      agent,
      text: `Lesson ${index}: ${note}`,
      words: [],
      impact: 'low' as const,
      state: 'permanent' as const,
      rediscoveries: 0,
      runId: `run_${count - index}`,
      createdAt: Date.now(),
      changedAt: Date.now(),
    }));
    for (let at = 0; at < count; at += 1000)
      await factory.tower.db.insert(learnings).values(rows.slice(at, at + 1000));
    await measure(`Open ${count} learnings`, async () => {
      await visit(page, `/agents/${agent}`);
      await tab('Learnings').evaluate((element) =>
        element.addEventListener('click', () =>
          element.dispatchEvent(new MouseEvent('mousedown', { bubbles: true })),
        ),
      );
      return timeClick(tab('Learnings'), 'main li');
    });
  }
  const pages = [];
  const more = button(page, 'Show more');
  for (let shown = 100; shown <= 5000; shown += 50)
    pages.push((await timeClick(more, `main a[href="/runs/run_${shown}"]`)).ms);
  tell('Show 50 more learnings, up to the 1,000th', pages.slice(0, 19));
  tell('Show 50 more learnings, from the 4,000th', pages.slice(-20));
});
