import { describeEachDatabase } from '@layover/db/testing';
import { expect, test } from 'vitest';
import { routes, startFactory, type TestFactory } from '../support/tower.ts';

/** Plays the next run of an agent: it sends these bodies, by receiver, and exits. */
async function play(factory: TestFactory, agent: string, sends: Record<string, string> = {}) {
  const run = await factory.next(agent);
  for (const [to, body] of Object.entries(sends)) expect((await run.send(to, body)).isError).toBe(false);
  await run.exit();
  await factory.settled(run);
  return run;
}

const team = { dev: 'entry = true', tester: '', reviewer: '', publisher: '' };

describeEachDatabase('routes and joins', (kind) => {
  test('a join combines only the newest wave, and what is parked survives a restart', async () => {
    await using factory = await startFactory(kind, {
      agents: team,
      rest: routes('dev -> tester,reviewer', 'tester -> dev', 'tester,reviewer -> publisher; join = "all"'),
    });
    const id = await factory.trigger('dev');
    await play(factory, 'dev', { tester: 'v1', reviewer: 'v1' });
    await play(factory, 'reviewer', { publisher: 'v1 looks fine' });
    await play(factory, 'tester', { dev: 'v1 fails' });
    await play(factory, 'dev', { tester: 'v2', reviewer: 'v2' });
    await play(factory, 'tester', { publisher: 'v2 passes' });
    await factory.next('reviewer');
    await factory.restart();
    await play(factory, 'reviewer', { publisher: 'v2 looks fine' });

    const { payload } = await play(factory, 'publisher');
    expect(payload).toMatch(/from tester \S+\n\nv2 passes\n\n## Message from reviewer \S+\n\nv2 looks fine$/);
    expect(payload).not.toContain('v1');
    const { state, flights } = await factory.quiet(id);
    expect(state).toBe('finished');
    expect(flights.filter((flight) => flight.state !== 'delivered')).toMatchObject([
      { state: 'superseded', preview: 'v1 looks fine' },
    ]);
  });

  test('a stranded join is given up at once, and a retry reopens it', async () => {
    await using factory = await startFactory(kind, {
      agents: team,
      rest: routes('dev -> tester,reviewer', 'tester,reviewer -> publisher; join = "all"'),
    });
    const id = await factory.trigger('dev');
    await play(factory, 'dev', { tester: 'v1', reviewer: 'v1' });
    await play(factory, 'tester', { publisher: 'passes' });
    const silent = await play(factory, 'reviewer');
    expect(await factory.show(id)).toMatchObject({
      state: 'stalled',
      barriers: [{ state: 'given_up', missing: ['reviewer'] }],
    });
    expect(await factory.inbox()).toMatchObject([
      { kind: 'stalled', summary: expect.stringContaining('reviewer') },
    ]);

    await factory.api.runs.retry.mutate({ id: silent.id });
    expect(await factory.inbox()).toEqual([]);
    await play(factory, 'reviewer', { publisher: 'fine' });
    await play(factory, 'publisher');
    expect((await factory.quiet(id)).state).toBe('finished');
  });

  test("a timeout's notice takes its place at the sender's join", async () => {
    await using factory = await startFactory(kind, {
      agents: { analyst: 'entry = true', quick: '', slow: 'timeout = "1s"' },
      rest: routes('analyst -> quick,slow', 'quick,slow -> analyst; join = "all"'),
    });
    await factory.trigger('analyst');
    await play(factory, 'analyst', { quick: 'ask', slow: 'ask' });
    await play(factory, 'quick', { analyst: 'my answer' });
    const { payload } = await factory.next('analyst');
    expect(payload).toContain('my answer');
    expect(payload).toContain('slow timed out');
  });

  test('an approval route holds flights for a person, who may edit or reject them', async () => {
    await using factory = await startFactory(kind, {
      agents: { a: 'entry = true', b: '' },
      rest: routes('a -> b; approval = true'),
    });
    const id = await factory.trigger('a');
    const a = await factory.next('a');
    expect((await a.send('b', 'risky')).text).toMatch(/held for a person's approval/);
    await a.send('b', 'draft');
    await a.exit();
    const { state, flights } = await factory.quiet(id);
    expect(state).toBe('awaiting_human');

    await factory.api.inbox.reject.mutate({ id: flights[1]!.id, reason: 'Too risky.' });
    const [item] = await factory.inbox();
    const approvals = await Promise.allSettled(
      [0, 1].map(() => factory.api.inbox.approve.mutate({ id: item!.id, body: 'final' })),
    );
    expect(approvals.map(({ status }) => status).sort()).toEqual(['fulfilled', 'rejected']);
    expect((await play(factory, 'b')).payload).toMatch(/edited by a person \S+\n\nfinal$/);
    expect(await factory.api.itineraries.flightBody.query({ id: flights[2]!.id })).toEqual({
      body: 'final',
      original: 'draft',
    });
    expect((await factory.quiet(id)).flights.map((flight) => flight.state)).toEqual([
      'delivered',
      'cancelled',
      'delivered',
    ]);
  });

  test('scoped routes and flags belong to their pipeline, and a key merges triggers', async () => {
    await using factory = await startFactory(kind, {
      agents: { a: 'entry = true\nprompt_file = "a.md"', b: '' },
      files: { 'prompts/a.md': 'Work.\n@include(deep) deep.md\n', 'prompts/deep.md': 'Go deep.' },
      rest: `${routes('a -> b; pipelines = "own"')}
        [flags]\ndeep = { default = false, description = "Deep" }
        [pipelines.own]\nentry = "a"
        [pipelines.borrower]\nentry = "a"\nroutes_from = "own"`,
    });
    await factory.trigger('a');
    const direct = await factory.next('a');
    expect(direct.payload).not.toContain('Go deep.');
    expect((await direct.send('b', 'x')).isError).toBe(true);

    const request = { flags: { deep: true }, key: 'k' };
    const ids = await Promise.all([0, 1, 2].map(() => factory.trigger('borrower', 'go', request)));
    expect(new Set(ids).size).toBe(1);
    expect((await play(factory, 'a', { b: 'x' })).payload).toContain('Go deep.');
    await expect(factory.trigger('own', 'go', { flags: { wide: true } })).rejects.toThrow('no flag "wide"');
    await expect(factory.trigger('b')).rejects.toThrow('not an entry agent');
  });

  test('a spawn gets fresh rails, once for each key, within both caps', async () => {
    await using factory = await startFactory(kind, {
      defaults: 'max_spawns = 2\nmax_hops = 1',
      agents: { sweep: '', review: '' },
      rest: `${routes('sweep,review -> review; mode = "spawn"')}[pipelines.p]\nentry = "sweep"`,
    });
    const id = await factory.trigger('p');
    const sweep = await factory.next('sweep');
    for (const key of ['1', '2']) await sweep.send('review', `PR ${key}`, { key });
    expect((await sweep.send('review', 'PR 1, in other words', { key: '1' })).text).toContain('seen before');
    expect((await sweep.send('review', 'PR 3', { key: '3' })).text).toContain('max_spawns');
    await sweep.exit();
    const review = await factory.next('review');
    expect((await review.send('review', 'deeper')).text).toContain('max_spawn_generations');
    await play(factory, 'review');
    expect((await factory.quiet(id)).state).toBe('halted');

    await factory.api.itineraries.extend.mutate({ id, spawns: 1 });
    expect((await play(factory, 'review')).payload).toMatch(/from sweep \S+\n\nPR 3$/);
    const { items } = await factory.api.itineraries.list.query({ rootId: id });
    expect(items.map(({ origin, pipeline }) => `${origin} ${pipeline}`)).toEqual([
      'spawn p',
      'spawn p',
      'spawn p',
      'trigger p',
    ]);
  });
});
