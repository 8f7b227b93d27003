import { describeEachDatabase } from '@layover/db/testing';
import { expect, test } from 'vitest';
import { Standing } from '../../src/recovery/heartbeat.ts';
import { controlledClock } from '../support/clock.ts';
import { routes, startFactory } from '../support/tower.ts';

describeEachDatabase('recovery and steering', (kind) => {
  test('a crash loop backs off, hands over, and ends at the attempt limit', async () => {
    const clock = controlledClock();
    await using factory = await startFactory(
      kind,
      { agents: { a: 'entry = true', b: '' }, rest: routes('a -> b') },
      clock,
    );
    const id = await factory.trigger('a', 'The request.');
    for (const [attempt, backOffMs] of [30_000, 60_000, 0].entries()) {
      const run = await factory.next('a');
      if (attempt > 0) {
        expect(run.payload).toMatch(
          new RegExp(
            `attempt ${attempt + 1}.*exit code 3.*already have happened.*Half done.*flight to b.*Sent once.*The request\\.$`,
            's',
          ),
        );
      }
      await run.send('b', 'Sent once');
      if (attempt === 0) await (await factory.next('b')).exit();
      await run.call('layover_report', { headline: 'Half done' });
      await run.exit(3);
      await factory.settled(run);
      if (backOffMs === 0) break;
      await clock.advance(factory, backOffMs - 1);
      expect((await factory.show(id)).waiting).toMatchObject([
        { reason: expect.stringContaining('Backing off') },
      ]);
      await clock.advance(factory, 1);
    }
    const failed = await factory.quiet(id);
    expect(failed).toMatchObject({ state: 'failed', flights: [{ to: 'a' }, { to: 'b' }] });
    expect(
      failed.runs.filter(({ agent }) => agent === 'a').map(({ attempt, hop }) => [attempt, hop]),
    ).toEqual([
      [1, 1],
      [2, 2],
      [3, 3],
    ]);
    expect(await factory.inbox()).toMatchObject([{ kind: 'failed' }]);
  });

  test('restarts cannot buy Fuel, Hops or runs', async () => {
    const limits = { fuel: 'fuel_usd = 2', hops: 'max_hops = 2', runs: 'max_runs = 2' };
    await using factory = await startFactory(kind, {
      defaults: 'max_recovery_attempts = 9\nrunner = "paid"',
      agents: { fuel: '', hops: '', runs: '' },
      rest: Object.entries(limits)
        .map(([name, limit]) => `[pipelines.${name}]\nentry = "${name}"\n${limit}`)
        .join('\n'),
    });
    const ids = await Promise.all(Object.keys(limits).map((name) => factory.trigger(name)));
    for (const _ of [1, 2]) {
      for (const name of Object.keys(limits)) await (await factory.next(name)).spend(0.99);
      await factory.restart();
    }
    for (const [index, heldBy] of Object.keys(limits).entries()) {
      expect(await factory.quiet(ids[index]!)).toMatchObject({
        state: 'halted',
        cost: { usd: 1.98 },
        waiting: [{ heldBy }],
        runs: [{ status: 'interrupted' }, { status: 'interrupted' }],
      });
    }
  });

  test('manual asks a person, never does not, and retry --latest takes the active version', async () => {
    const agents = { manual: 'entry = true\nrecovery = "manual"', never: 'entry = true\nrecovery = "never"' };
    await using factory = await startFactory(kind, { agents });
    const [asks, drops] = [await factory.trigger('manual'), await factory.trigger('never')];
    const [manual, never] = [await factory.next('manual'), await factory.next('never')];
    await factory.restart();
    expect((await factory.show(asks)).state).toBe('awaiting_human');
    expect((await factory.show(drops)).state).toBe('failed');
    expect((await factory.inbox()).map(({ runId }) => runId).sort()).toEqual([manual.id, never.id].sort());

    await factory.push({
      agents: {
        manual: `${agents.manual}\nprompt = "New words."`,
        never: `${agents.never}\nprompt = "New words."`,
      },
    });
    await factory.api.runs.retry.mutate({ id: manual.id });
    await factory.api.runs.retry.mutate({ id: never.id, latest: true });
    expect((await factory.next('manual')).payload).toContain('Act as manual.');
    expect((await factory.next('never')).payload).toContain('New words.');
    await expect(factory.api.runs.retry.mutate({ id: manual.id })).rejects.toThrow('has been replaced');
    expect((await factory.inbox()).filter(({ runId }) => runId)).toEqual([]);
  });

  test('steering ends a run, keeps its cost, and lets the join that waits for it complete', async () => {
    await using factory = await startFactory(kind, {
      agents: { lead: 'entry = true', x: 'runner = "paid"', y: '', aside: '', sink: '' },
      rest: routes('lead -> x,y', 'x -> aside', 'x,y -> sink; join = "all"'),
    });
    const id = await factory.trigger('lead');
    const lead = await factory.next('lead');
    for (const to of 'xy') await lead.send(to, 'Use MySQL.');
    await lead.exit();
    const [x, y] = [await factory.next('x'), await factory.next('y')];
    await y.send('sink', 'y is done');
    await y.exit();
    await x.spend(0.4);
    await x.send('aside', 'A question.');
    await (await factory.next('aside')).exit();

    await factory.api.runs.steer.mutate({ id: x.id, text: 'Use Postgres instead.' });
    expect((await x.send('sink', 'stale')).status).toBe(401);
    const replacement = await factory.next('x');
    expect(replacement.payload).toMatch(
      /flight to aside.*A question\..*overrides the original request.*Use Postgres instead\..*Use MySQL\.$/s,
    );
    await replacement.spend(0.1);
    await replacement.send('sink', 'x is done');
    await replacement.exit();
    await (await factory.next('sink')).exit();
    expect(await factory.settled(x)).toMatchObject({ status: 'steered', cost: { usd: 0.4 } });
    expect(await factory.quiet(id)).toMatchObject({
      state: 'finished',
      cost: { usd: 0.5, source: 'reported' },
    });
  });

  test('a drain lets live runs finish and keeps what they send for the next start', async () => {
    await using factory = await startFactory(kind, {
      agents: { a: 'entry = true', b: '' },
      rest: routes('a -> b'),
    });
    const id = await factory.trigger('a');
    const a = await factory.next('a');
    await factory.api.tower.stop.mutate();
    expect((await fetch(`${factory.tower.url}/readyz`)).status).toBe(503);
    expect((await a.send('b', 'for later')).isError).toBe(false);
    await a.exit();
    await factory.tower.stopped;

    await factory.restart({ watchOnly: true });
    expect(await factory.show(id)).toMatchObject({
      runs: [{ status: 'succeeded' }],
      detail: expect.stringContaining('a Tower that starts runs'),
    });
    await factory.restart();
    expect((await factory.next('b')).payload).toMatch(/for later$/);
  });
});

test('a Tower judges nobody until it has been awake and connected for a whole heartbeat period', () => {
  const standing = new Standing();
  const beatUntil = (from: number, to: number) => {
    for (let now = from; now <= to; now += 2000) standing.noteBeat(now);
    return standing.mayJudge(to);
  };
  expect([beatUntil(0, 8000), beatUntil(10_000, 10_000)]).toEqual([false, true]);
  expect(standing.mayJudge(600_000)).toBe(false);
  expect([beatUntil(600_000, 608_000), beatUntil(610_000, 610_000)]).toEqual([false, true]);
  standing.noteFailure();
  expect([beatUntil(612_000, 620_000), beatUntil(622_000, 622_000)]).toEqual([false, true]);
});
