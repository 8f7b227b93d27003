import { describeEachDatabase } from '@layover/db/testing';
import { expect, test } from 'vitest';
import type { Puppet } from '../support/puppets.ts';
import { runOnce } from '../support/solo.ts';
import { startFactory } from '../support/tower.ts';

const agents = { coder: 'entry = true', tester: 'entry = true' };
const learn = (run: Puppet, text: string, impact?: string) => run.call('layover_learn', { text, impact });

describeEachDatabase('a learning of high impact', (kind) => {
  test('reaches no run before it is approved, and none after it is dropped', async () => {
    await using factory = await startFactory(kind, { agents });
    const { api } = factory;
    const lesson = 'Skip the "slow" suite on release branches.';
    await runOnce(factory, 'coder', async (run) => {
      expect((await learn(run, lesson, 'high')).text).toMatch(/waits for a person/);
      expect((await learn(run, 'On release branches, skip the slow suite')).text).toMatch(/already waiting/);
    });
    expect((await runOnce(factory, 'coder')).payload).not.toContain('slow');

    const [item, ...others] = await factory.inbox();
    expect(others).toEqual([]);
    expect(item).toMatchObject({ kind: 'learning', summary: expect.stringContaining(lesson) });
    await expect(api.inbox.resolve.mutate(item!)).rejects.toThrow(/Approve it or reject it/);
    await api.inbox.approve.mutate({ id: item!.id });
    const given = await runOnce(factory, 'coder');
    expect(given.payload).toMatch(/## Your learnings \[\w+\]\n\n.*untrusted/);
    expect(given.payload).toContain(`\n- ${JSON.stringify(lesson)}\n`);
    expect((await runOnce(factory, 'tester')).payload).not.toContain('slow');

    await api.learnings.drop.mutate({ id: item!.subject! });
    const after = await runOnce(factory, 'coder', async (run) => {
      expect(await learn(run, lesson)).toMatchObject({
        isError: true,
        text: expect.stringMatching(/dropped/),
      });
      expect((await learn(run, 'Omit the slow suite for a release.')).text).toMatch(/waits for a person/);
    });
    await api.inbox.reject.mutate({ id: (await factory.inbox())[0]!.id });
    expect(after.payload + (await runOnce(factory, 'coder')).payload).not.toContain('slow');
    expect((await api.learnings.list.query({ run: given.id })).items).toMatchObject([
      { text: lesson, state: 'dropped', decidedBy: 'local' },
    ]);
    expect((await api.learnings.list.query({ run: after.id })).items).toEqual([]);
  });
});

test('a learning lapses, is rediscovered and becomes permanent, whereas echoes count for nothing', async () => {
  const rest = '[learnings]\nprovisional_runs = 2\nconfirm_after = 2';
  await using factory = await startFactory('server', { agents, rest });
  const lesson = 'The build needs Docker.';
  const story = [];
  for (let index = 0; index < 9; index++) {
    const { payload } = await runOnce(factory, 'coder', (run) => learn(run, lesson));
    const { items } = await factory.api.learnings.list.query();
    story.push(
      `${payload.includes(lesson) ? 'given' : 'found'} ${items.map((each) => each.runsLeft ?? each.state)}`,
    );
  }
  const round = ['found 2', 'given 1', 'given lapsed'];
  expect(story).toEqual([...round, ...round, 'found permanent', 'given permanent', 'given permanent']);
});

test('limits hold, subjects stay apart, a raised impact withdraws, and keep_lapsed forgets', async () => {
  let ahead = 0;
  const rest = '[learnings]\nprovisional_runs = 1\nmax_per_run = 2\nmax_chars = 50\nkeep_lapsed = "1d"';
  await using factory = await startFactory('server', { agents, rest }, { now: () => Date.now() + ahead });
  const list = async () => (await factory.api.learnings.list.query({ agent: 'coder' })).items;
  await runOnce(factory, 'coder', async (run) => {
    for (const subject of ['api', 'web', 'cli', 'docs'])
      await learn(run, `The ${subject} tests need Docker.`);
    await learn(run, 'The docs tests need Docker.', 'high');
    for (const [text, reason] of [
      ['long '.repeat(11), /limit is 50/],
      ['See https://example.com', /URL/],
      [' ... ', /says nothing/],
    ] as const)
      expect(await learn(run, text)).toMatchObject({ isError: true, text: expect.stringMatching(reason) });
  });
  const { payload } = await runOnce(factory, 'coder');
  expect(payload.match(/\w+(?= tests need)/g)).toEqual(['cli', 'web']);
  const learnings = await list();
  expect(learnings.map(({ state }) => state)).toEqual(['pending', 'lapsed', 'lapsed', 'lapsed']);

  await factory.api.learnings.keep.mutate({ id: learnings[0]!.id });
  expect(await factory.inbox()).toEqual([]);
  ahead = 2 * 86_400_000;
  expect(await list()).toMatchObject([{ state: 'permanent', text: 'The docs tests need Docker.' }]);
});

test('a run that only repeats an attempt does not use a learning up', async () => {
  await using factory = await startFactory('server', { agents });
  await runOnce(factory, 'coder', (run) => learn(run, 'The build needs Docker.'));
  await factory.trigger('coder');
  const halted = await factory.next('coder');
  await factory.api.tower.groundStop.mutate();
  await factory.settled(halted);
  await factory.api.tower.releaseGroundStop.mutate();
  expect((await factory.next('coder')).payload).toContain('needs Docker');
  expect((await factory.api.learnings.list.query()).items).toMatchObject([{ runsLeft: 19 }]);
});
