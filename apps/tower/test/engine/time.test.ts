import { existsSync } from 'node:fs';
import { bodies, runs } from '@layover/db/schema';
import { describeEachDatabase } from '@layover/db/testing';
import { expect, test } from 'vitest';
import { runFolder } from '../../src/runs/folder.ts';
import { prune } from '../../src/time/retention.ts';
import { controlledClock, day, hour, minute } from '../support/clock.ts';
import { routes, startFactory, type TestFactory } from '../support/tower.ts';

const itineraries = async (factory: TestFactory) => (await factory.api.itineraries.list.query()).items;

describeEachDatabase('time', (kind) => {
  test('a one-minute schedule piles nothing up beside a two-hour run, and fires once after a day down', async () => {
    const clock = controlledClock();
    await using factory = await startFactory(
      kind,
      { agents: { a: '' }, rest: '[pipelines.often]\nentry = "a"\ntrigger = { every = "1m" }' },
      clock,
    );
    await clock.advance(factory, minute);
    const long = await factory.next('a');
    await clock.advance(factory, 2 * hour, minute);
    expect(await itineraries(factory)).toHaveLength(1);
    const { items: ticks } = await factory.api.factories.ticks.query({ limit: 500 });
    expect(ticks.filter(({ skipped }) => skipped)).toHaveLength(120);
    expect(await factory.inbox()).toMatchObject([{ kind: 'skipping', count: 1 }]);
    await long.exit();
    await factory.settled(long);
    expect(await itineraries(factory)).toHaveLength(1);

    await factory.tower.stop();
    clock.skip(day);
    await factory.restart();
    const caughtUp = await factory.next('a');
    await caughtUp.exit();
    await factory.settled(caughtUp);
    await clock.advance(factory, 1000);
    expect(await itineraries(factory)).toHaveLength(2);
    expect(await factory.inbox()).toEqual([]);

    await factory.api.factories.switchPipeline.mutate({ pipeline: 'often', on: false });
    await clock.advance(factory, 5 * minute, minute);
    await expect(factory.trigger('often')).rejects.toThrow('switched off');
    expect(await itineraries(factory)).toHaveLength(2);
  });

  test('daily crons fire once on both days on which the clocks change', async () => {
    const daily = (name: string, cron: string) =>
      `[pipelines.${name}]\nentry = "a"\noverlap = "allow"\ntrigger = { cron = "${cron}" }\n`;
    const firedOn = async (midnight: string, hours: number) => {
      const clock = controlledClock(midnight);
      await using factory = await startFactory(
        kind,
        {
          layover: 'timezone = "America/New_York"',
          agents: { a: '' },
          rest: daily('early', '30 1 * * *') + daily('late', '30 2 * * *'),
        },
        { ...clock, watchOnly: true },
      );
      await clock.advance(factory, hours * hour, 10 * minute);
      return (await itineraries(factory))
        .map(({ pipeline, createdAt }) => `${pipeline} ${createdAt.slice(11, 16)}`)
        .reverse();
    };
    expect(await firedOn('2027-03-14T00:00:00-05:00', 23)).toEqual(['early 06:30', 'late 07:00']);
    expect(await firedOn('2027-11-07T00:00:00-04:00', 25)).toEqual(['early 05:30', 'late 07:30']);
  });

  test('a Layover wakes its agent in a new itinerary, with no routes that it did not have', async () => {
    const clock = controlledClock();
    await using factory = await startFactory(
      kind,
      {
        agents: { watcher: '', deployer: 'entry = true' },
        rest: `${routes('watcher -> deployer; pipelines = "collect"')}
          [pipelines.watch]\nentry = "watcher"
          [pipelines.collect]\nresumes = true\ntrigger = { every = "1h" }`,
      },
      clock,
    );
    const id = await factory.trigger('watch', 'Follow PR 7.');
    const first = await factory.next('watcher');
    expect((await first.call('layover_wait', { until: '10s', because: 'x' })).isError).toBe(true);
    await first.call('layover_wait', { until: '30m', because: 'CI is running.' });
    expect((await first.call('layover_wait', { until: '2h', because: 'again' })).isError).toBe(true);
    await first.call('layover_report', { headline: 'Pushed.' });
    await first.exit();
    expect(await factory.quiet(id)).toMatchObject({
      state: 'finished',
      layovers: [{ state: 'waiting', dueAt: '2027-03-01T00:30:00.000Z' }],
    });

    await factory.restart();
    await clock.advance(factory, 45 * minute);
    expect((await factory.show(id)).layovers[0]?.detail).toContain('next tick of pipeline collect');
    await clock.advance(factory, 15 * minute);
    const second = await factory.next('watcher');
    expect(second.payload).toMatch(/CI is running\..*Pushed\..*Follow PR 7\.$/s);
    expect((await second.send('deployer', 'deploy')).isError).toBe(true);
    await second.call('layover_wait', { until: '2027-03-01T01:30:00Z', because: 'Still running.' });
    await second.exit();

    const woken = await factory.quiet(second.id);
    expect(woken).toMatchObject({ pipeline: 'collect', parentId: id, rails: { spawns: { used: 1 } } });
    await factory.api.itineraries.cancel.mutate({ id: woken.layovers[0]!.id });
    await clock.advance(factory, 3 * hour, hour);
    expect(await itineraries(factory)).toHaveLength(2);
  });

  test('history past retention is pruned with its transcripts, but held work and the totals stay', async () => {
    const clock = controlledClock(new Date().toISOString());
    await using factory = await startFactory(
      kind,
      {
        layover: 'retention = "7d"',
        agents: { a: 'entry = true\nrunner = "paid"', b: '' },
        rest: routes('a -> b; approval = true'),
      },
      clock,
    );
    async function runOnce(sends: boolean) {
      const id = await factory.trigger('a');
      const run = await factory.next('a');
      await run.spend(1);
      if (sends) await run.send('b', 'held');
      await run.exit();
      await factory.quiet(id);
      return { id, folder: runFolder(factory.tower.dataDir, run.id) };
    }
    const [old, held] = [await runOnce(false), await runOnce(true)];
    await clock.advance(factory, 6 * day);
    const recent = await runOnce(false);
    await clock.advance(factory, 2 * day);
    await prune(factory.tower);

    expect((await itineraries(factory)).map(({ id }) => id)).toEqual([recent.id, held.id]);
    expect([old, held, recent].map(({ folder }) => existsSync(folder))).toEqual([false, true, true]);
    expect(await factory.tower.db.$count(runs)).toBe(2);
    expect((await factory.tower.db.select().from(bodies)).filter(({ rootId }) => rootId === old.id)).toEqual(
      [],
    );
    expect((await factory.api.factories.costs.query()).total.cost.usd).toBe(3);
  });
});
