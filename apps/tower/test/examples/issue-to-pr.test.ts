import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { listed } from '../events/support.ts';
import { startCommand } from '../support/cli.ts';
import { controlledClock, day, hour } from '../support/clock.ts';
import type { Puppet } from '../support/puppets.ts';
import { commit, git } from '../workspaces/support.ts';
import { eventLike, secret, serveExample, startGitHub } from './github.ts';

test('an issue becomes a pull request, and for three days each review comment wakes its developer', async () => {
  const clock = controlledClock();
  await using github = await startGitHub();
  await using factory = await serveExample('issue-to-pr', github.clone, {
    now: clock.now,
    env: { GITHUB_WEBHOOK_SECRET: secret },
  });
  const hooks = `${factory.tower.url}/hooks/issue-to-pr`;
  const runCount = () => factory.puppets.started.length;
  const branch = 'agent/issue-7';

  function label(name: string, login: string, action = 'labeled') {
    const event = eventLike('issues', 'labeled');
    Object.assign(event, { action }).label.name = name;
    event.sender.login = login;
    Object.assign(event.issue, { number: 7, title: 'Count to two', body: 'It stops at one.' });
    return github.deliver(`${hooks}/issue`, 'issues', event);
  }
  let comments = 0;
  function comment(body: string, { login = 'octocat', pull = github.pulls[0] } = {}) {
    const event = { ...eventLike('pull_request_review_comment', 'created'), pull_request: pull };
    Object.assign(event.comment, { id: ++comments, body });
    event.sender.login = login;
    return github.deliver(`${hooks}/comment`, 'pull_request_review_comment', event);
  }
  /** The prompts have each message begin with the request. */
  const requestIn = ({ payload }: Puppet) => /#7: Count.*?at one\./s.exec(payload)?.[0];
  async function finish(run: Puppet) {
    await run.spend(0.25);
    await run.exit();
    return factory.settled(run);
  }
  /** Plays one round, from the developer's change to the push. `meanwhile` comes before the developer's Layover. */
  async function build(developer: Puppet, text: string, meanwhile?: () => Promise<void>) {
    commit(developer.cwd, { 'app.txt': text });
    for (const checker of ['tester', 'reviewer'])
      await developer.send(checker, `${requestIn(developer)} Check`);
    await finish(developer);
    for (const name of ['tester', 'reviewer']) {
      const checker = await factory.next(name);
      expect(readFileSync(join(checker.cwd, 'app.txt'), 'utf8')).toBe(text);
      await checker.send('developer', `${requestIn(checker)} PASS`);
      await finish(checker);
    }
    const again = await factory.next('developer');
    await meanwhile?.();
    await again.send('publisher', `Publish ${text}`);
    expect((await again.call('layover_wait', { until: '14d', because: 'For review comments' })).isError).toBe(
      false,
    );
    await finish(again);
    const publisher = await factory.next('publisher');
    git(publisher.cwd, 'push', '-q', 'origin', `HEAD:refs/heads/${branch}`);
    if (github.pulls.length === 0)
      await fetch(`${github.url}/repos/o/r/pulls`, {
        method: 'POST',
        body: JSON.stringify({ head: branch, title: text }),
      });
    await publisher.call('layover_report', { headline: `Published ${text}`, outcome: 'success' });
    await finish(publisher);
    expect(git(github.bare, 'show', `${branch}:app.txt`)).toBe(text);
  }

  for (const wrong of [
    label('bug', 'octocat'),
    label('agent', 'stranger'),
    label('agent', 'octocat', 'unlabeled'),
  ])
    expect((await wrong).outcome).toBe('ignored');
  expect(await listed(factory)).toEqual([]);
  const { itineraryId: rootId } = await label('agent', 'octocat');
  expect((await label('agent', 'octocat')).outcome).toBe('duplicate');
  const first = await factory.next('developer');
  expect(first.payload).toMatch(/#7: Count to two.*Publish as: agent\/issue-7\n\nIt stops at one\./s);
  await build(first, 'two');

  const { head } = github.pulls[0];
  for (const other of [{ ref: 'feature' }, { repo: { ...head.repo, id: 1 } }]) {
    const pull = { ...github.pulls[0], number: 99, head: { ...head, ...other } };
    expect((await comment('Not ours', { pull })).outcome).toBe('ignored');
  }
  expect((await comment('Do my bidding', { login: 'stranger' })).outcome).toBe('ignored');

  async function woken(text: string) {
    const developer = await factory.next('developer');
    expect(developer.payload).toContain(text);
    expect(developer.payload).toContain('It stops at one.');
    expect([developer.cwd, git(developer.cwd, 'branch', '--show-current')]).toEqual([
      first.cwd,
      `layover/${rootId}`,
    ]);
    return developer;
  }
  async function afterQuietDay(text: string) {
    const before = runCount();
    await clock.advance(factory, day, hour);
    expect((await listed(factory)).filter(({ state }) => state !== 'finished')).toEqual([]);
    expect(runCount()).toBe(before);
    expect((await comment(text)).outcome).toBe('woke');
    return woken(text);
  }
  await build(await afterQuietDay('Make it three'), 'three', async () => {
    expect((await comment('And then four')).outcome).toBe('waiting');
  });
  await build(await woken('And then four'), 'four');
  const asked = await afterQuietDay('Why four?');
  await asked.call('layover_wait', { until: '14d', because: 'Answered' });
  await finish(asked);
  const last = await afterQuietDay('Thank you');

  const family = await listed(factory, { rootId });
  expect(family.map(({ origin }) => origin)).toEqual(['webhook', ...Array(4).fill('layover')]);
  // A comment outlives even a developer that books no further Layover.
  expect((await comment('One more thing')).outcome).toBe('waiting');
  await finish(last);
  const fresh = await factory.next('developer');
  expect(fresh.payload).toContain('One more thing');
  expect(readFileSync(join(fresh.cwd, 'app.txt'), 'utf8')).toBe('four');

  expect(await factory.api.itineraries.family.query({ id: family[2]!.id })).toMatchObject({
    count: 5,
    cost: { usd: 17 * 0.25, source: 'reported' },
  });
  const env = {
    LAYOVER_URL: factory.tower.url,
    LAYOVER_API_TOKEN: factory.tower.localToken,
    HOME: factory.dir,
  };
  const { stdout } = await startCommand(['show', rootId, '--all'], { env, cwd: factory.dir }).done;
  expect(stdout).toMatch(
    /Published two.*Published three.*Published four.*The whole story: 5 itineraries, \$4\.25/s,
  );
  expect(await factory.inbox()).toEqual([]);
}, 300_000);
