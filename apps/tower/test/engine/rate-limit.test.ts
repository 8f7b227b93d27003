import { describeEachDatabase } from '@layover/db/testing';
import { expect, test } from 'vitest';
import { controlledClock } from '../support/clock.ts';
import type { Puppet } from '../support/puppets.ts';
import { startFactory } from '../support/tower.ts';

describeEachDatabase('a rate-limited runner', (kind) => {
  test('is probed by one of ten queued runs at a time, while others go on, and resumes by itself', async () => {
    const clock = controlledClock();
    await using factory = await startFactory(
      kind,
      {
        defaults: 'max_concurrent_runs = 12\nmax_hops = 1\nmax_runs = 1\nmax_recovery_attempts = 0',
        agents: { limited: 'entry = true\nrunner = "paid"', other: 'entry = true' },
      },
      clock,
    );
    async function turnAway(run: Puppet) {
      await run.print({ type: 'rate_limited' });
      await run.exit(1);
      expect(await factory.settled(run)).toMatchObject({ status: 'failed', chargedUsd: 0 });
    }
    const live = async () => (await factory.api.factories.status.query()).slots.used;

    const ids = [await factory.trigger('limited')];
    await turnAway(await factory.next('limited'));
    for (let count = 1; count < 10; count++) ids.push(await factory.trigger('limited'));
    expect(await factory.show(ids[9]!)).toMatchObject({
      state: 'working',
      detail: expect.stringContaining('Runner paid is paused until'),
    });
    expect(await factory.inbox()).toMatchObject([{ kind: 'runner_paused' }]);

    const unaffected = await factory.trigger('other');
    await (await factory.next('other')).exit();
    expect((await factory.quiet(unaffected)).state).toBe('finished');

    for (const backOffMs of [30_000, 60_000, 120_000]) {
      await clock.advance(factory, backOffMs - 1);
      expect(await live()).toBe(0);
      await clock.advance(factory, 1);
      expect(await live()).toBe(1);
      await turnAway(await factory.next('limited'));
    }

    await clock.advance(factory, 240_000);
    for (const index of ids.keys()) {
      const run = await factory.next('limited');
      if (index < 2) expect(await live()).toBe(index === 0 ? 1 : 9);
      await run.spend(0.01);
      await run.exit();
    }
    for (const id of ids)
      expect(await factory.quiet(id)).toMatchObject({ state: 'finished', rails: { runs: { used: 1 } } });
    expect(await factory.inbox()).toEqual([]);
  });
});
