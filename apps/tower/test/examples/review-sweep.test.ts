import { expect, test } from 'vitest';
import { listed, nextTick, startReceiver } from '../events/support.ts';
import { controlledClock, hour } from '../support/clock.ts';
import { git } from '../workspaces/support.ts';
import { serveExample, startGitHub } from './github.ts';

test('twenty pull requests are each reviewed once per commit, within the share and Slots of the sweep', async () => {
  const clock = controlledClock();
  await using github = await startGitHub();
  using slack = await startReceiver();
  const commits = Array.from({ length: 20 }, (_, index) => github.pushTo(index + 1, `change ${index}`));
  github.pushTo(21, 'a draft', { draft: true });
  github.pushTo(22, "a stranger's", { author_association: 'NONE' });
  const env = { GITHUB_API_URL: github.url, SLACK_WEBHOOK_URL: slack.url };
  await using factory = await serveExample('review-sweep', github.clone, { now: clock.now, env });
  const status = () => factory.api.factories.status.query();

  /** Plays the next review, and gives the commit that it was shown. */
  async function review(run = factory.next('reviewer'), usd = 2.5) {
    const reviewer = await run;
    const head = git(reviewer.cwd, 'rev-parse', 'HEAD');
    expect(reviewer.payload).toContain(`Commit: ${head}`);
    expect((await status()).slots.used).toBeLessThanOrEqual(2);
    await reviewer.spend(usd);
    await reviewer.call('layover_report', { headline: `Reviewed ${head}`, outcome: 'success' });
    await reviewer.exit();
    await factory.settled(reviewer);
    return head;
  }
  async function reviewUrgently() {
    const id = await factory.trigger('urgent', 'Review pull request 21', { ref: 'refs/pull/21/head' });
    const reviewer = await factory.next('reviewer');
    expect(reviewer.payload).toContain('Review pull request 21');
    await reviewer.spend(1);
    await reviewer.exit();
    expect((await factory.quiet(id)).state).toBe('finished');
  }

  expect(await nextTick(factory, clock, hour)).toBe('The poll printed 20 triggers, 20 new.');
  const busy = [await factory.next('reviewer'), await factory.next('reviewer')];
  expect((await status()).queued).toMatchObject([{ pipeline: 'sweep', count: 18 }]);
  await reviewUrgently();
  const reviewed = [];
  for (const index of commits.keys())
    reviewed.push(await review(busy[index] && Promise.resolve(busy[index])));
  expect(reviewed.sort()).toEqual(commits.sort());
  await expect.poll(() => slack.got.filter(({ body }) => body.includes('Reviewed '))).toHaveLength(20);

  expect(await nextTick(factory, clock, hour)).toBe('The poll printed 20 triggers, 0 new.');
  expect(await status()).toMatchObject({ reserve: { spentUsd: 51 }, runs: [], queued: [] });
  expect(await listed(factory)).toHaveLength(21);

  const pushed = github.pushTo(3, 'reworked');
  expect(await nextTick(factory, clock, hour)).toBe('The poll printed 20 triggers, 1 new.');
  expect(await review()).toBe(pushed);

  // The sweep has $7.50 of its share left, and five more reviews to do.
  for (const number of [4, 5, 6, 7, 8]) github.pushTo(number, `reworked ${number}`);
  await nextTick(factory, clock, hour);
  // A run that spent the very last of it might be stopped before it could exit.
  for (const usd of [2.5, 2.5, 2]) await review(undefined, usd);
  await expect.poll(() => listed(factory, { state: 'halted' })).toHaveLength(2);
  expect((await status()).pipelines[0]!.reserve).toEqual({ spentUsd: 59.5, limitUsd: 60 });
  await reviewUrgently();
}, 300_000);
