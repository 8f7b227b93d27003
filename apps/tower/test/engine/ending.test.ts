import { describeEachDatabase } from '@layover/db/testing';
import { expect, test } from 'vitest';
import { Vigil } from '../../src/runs/vigil.ts';
import { living } from '../processes/support.ts';
import { routes, startFactory } from '../support/tower.ts';

/** A command that is read as Claude Code, prints these events and then does `after`. */
const claudeLike = (events: object[], after: string) =>
  `[runners.scripted]\ncost = "claude"\nprovider_errors = { read = "claude" }\ncommand = ${JSON.stringify([process.execPath, '-e', `for (const e of ${JSON.stringify(events)}) console.log(JSON.stringify(e)); ${after}`])}`;

describeEachDatabase('ending a run', (kind) => {
  test('ends all that it started, and kills its token', async () => {
    await using factory = await startFactory(kind, {
      defaults: 'stop_grace = "1s"',
      agents: { a: 'entry = true' },
    });
    const [exits, cancelled] = [
      await factory.trigger('a', 'exits'),
      await factory.trigger('a', 'is cancelled'),
    ];
    const runs = [await factory.next('a'), await factory.next('a')];
    const pids = await Promise.all(runs.map((run) => run.spawnDetached()));
    const stubborn = runs.find(({ payload }) => payload.endsWith('cancelled'))!;
    await stubborn.ignoreSignals();
    await runs.find((run) => run !== stubborn)!.exit();
    await factory.api.itineraries.cancel.mutate({ id: cancelled });
    expect((await stubborn.call('layover_status')).status).toBe(401);

    expect(await factory.quiet(exits)).toMatchObject({
      state: 'finished',
      runs: [{ status: 'succeeded', exitCode: 0 }],
    });
    expect(await factory.quiet(cancelled)).toMatchObject({
      state: 'cancelled',
      runs: [{ status: 'cancelled', detail: 'Cancelled by local.' }],
    });
    expect(living([...pids, stubborn.pid])).toEqual([]);
    await factory.restart();
    expect((await factory.show(cancelled)).runs).toHaveLength(1);
  });

  test('counts a CLI that hangs after its result as succeeded', async () => {
    const result = { type: 'result', subtype: 'success', is_error: false, total_cost_usd: 0.5 };
    await using factory = await startFactory(kind, {
      defaults: 'stop_grace = "1s"',
      agents: { a: 'entry = true\nrunner = "scripted"' },
      rest: claudeLike([result], 'setInterval(() => 0, 1000)'),
    });
    expect(await factory.quiet(await factory.trigger('a'))).toMatchObject({
      state: 'finished',
      runs: [
        {
          status: 'succeeded',
          detail: expect.stringContaining('did not exit'),
          cost: { usd: 0.5, source: 'reported' },
        },
      ],
    });
  });

  test('times out without a restart, and tells the sender', async () => {
    await using factory = await startFactory(kind, {
      agents: { a: 'entry = true', slow: 'timeout = "1s"' },
      rest: routes('a -> slow'),
    });
    const id = await factory.trigger('a');
    const a = await factory.next('a');
    await a.send('slow', 'take your time');
    await a.exit();
    const told = await factory.next('a');
    expect(told.payload).toMatch(/Notice from the Tower about slow.*timed out/s);
    await told.exit();
    expect((await factory.quiet(id)).runs.map(({ status }) => status)).toEqual([
      'succeeded',
      'timed_out',
      'succeeded',
    ]);
    expect(await factory.inbox()).toMatchObject([
      { kind: 'failed', summary: expect.stringContaining('timeout of 1s') },
    ]);
  });

  test('says why it failed: silence, a missing program, or an agent never reached', async () => {
    await using factory = await startFactory(kind, {
      defaults: 'idle_timeout = "1s"',
      agents: {
        silent: 'entry = true',
        missing: 'entry = true\nrunner = "absent"',
        quick: 'runner = "quick"',
        last: '',
      },
      rest: `${routes('quick -> last')}
        [runners.absent]\ncommand = ["no-such-program-anywhere"]\ncost = "none"
        [runners.quick]\ncommand = ${JSON.stringify([process.execPath, '-p', '1'])}\ncost = "none"
        [pipelines.whole]\nentry = "quick"\nmust_reach = "last"`,
    });
    const ended = async (name: string) => factory.quiet(await factory.trigger(name));
    expect(await ended('silent')).toMatchObject({
      state: 'failed',
      runs: [{ status: 'timed_out', detail: expect.stringContaining('idle_timeout') }],
    });
    expect(await ended('missing')).toMatchObject({
      runs: [{ status: 'failed', detail: expect.stringContaining('no-such-program-anywhere') }],
    });
    await factory.push({
      agents: { first: '', last: '' },
      rest: `${routes('first -> last')}[pipelines.whole]\nentry = "first"\nmust_reach = "last"`,
    });
    const id = await factory.trigger('whole');
    await (await factory.next('first')).exit();
    expect(await factory.quiet(id)).toMatchObject({
      state: 'failed',
      detail: expect.stringContaining('without reaching last'),
    });
    expect((await factory.inbox()).map((item) => item.kind)).toEqual(['failed', 'help', 'failed']);
  });

  test('finishes early on a report with end', async () => {
    await using factory = await startFactory(kind, {
      agents: { a: 'entry = true', b: '' },
      rest: routes('a -> b'),
    });
    const id = await factory.trigger('a');
    const a = await factory.next('a');
    await a.send('b', 'work');
    const b = await factory.next('b');
    await a.call('layover_report', { headline: 'Nothing to do', end: true });
    await b.gone;
    expect((await a.send('b', 'more')).isError).toBe(true);
    await a.exit();
    expect(await factory.quiet(id)).toMatchObject({
      state: 'finished',
      runs: [{ status: 'succeeded' }, { status: 'cancelled' }],
    });
  });
});

test("a run's clocks count neither sleep nor, as idleness, an open tool call", () => {
  let inToolCall = true;
  const limits = { timeoutMs: 10_000, idleTimeoutMs: 2000, stopGraceMs: 1000 };
  const vigil = new Vigil(limits, { finished: () => false, inToolCall: () => inToolCall }, 0);
  for (let now = 1000; now <= 5000; now += 1000) expect(vigil.look(now)).toBeUndefined();
  inToolCall = false;
  expect(vigil.look(3_600_000)).toBeUndefined();
  expect(vigil.look(3_601_000)).toBeUndefined();
  expect(vigil.look(3_602_000)).toMatchObject({
    kind: 'timed_out',
    detail: expect.stringContaining('idle_timeout'),
  });
});
