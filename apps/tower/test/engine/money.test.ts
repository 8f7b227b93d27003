import { readSource } from '@layover/config';
import { describeEachDatabase } from '@layover/db/testing';
import { expect, test } from 'vitest';
import { controlledClock, hour } from '../support/clock.ts';
import { routes, startFactory } from '../support/tower.ts';

describeEachDatabase('money', (kind) => {
  test('four runs that spend $0.25 a step for ever stop within a step each of $5 of Fuel', async () => {
    await using factory = await startFactory(kind, {
      defaults: 'fuel_usd = 5',
      agents: { lead: 'entry = true', spender: 'runner = "paid"' },
      rest: routes('lead -> spender'),
    });
    const id = await factory.trigger('lead');
    const lead = await factory.next('lead');
    for (const body of 'abcd') await lead.send('spender', body);
    await lead.exit();
    const spenders = [];
    for (const _ of 'abcd') spenders.push(await factory.next('spender'));

    // A step lasts until the Tower has read it, so the bound does not depend on this machine's speed.
    const steps = await Promise.all(
      spenders.map(async (spender) => {
        for (let step = 1; ; step++) {
          await spender.spend(0.25);
          const look = () => factory.api.runs.show.query({ id: spender.id });
          await expect
            .poll(async () => (await look()).endedAt !== null || (await look()).cost.usd === step * 0.25)
            .toBe(true);
          if ((await look()).detail === 'Running.') continue;
          await factory.settled(spender);
          return (await factory.api.runs.transcript.query({ id: spender.id })).lines.length;
        }
      }),
    );

    const spent = steps.reduce((a, b) => a + b) * 0.25;
    expect(spent).toBeGreaterThanOrEqual(5);
    expect(spent).toBeLessThanOrEqual(6);
    const halted = await factory.quiet(id);
    expect(halted).toMatchObject({ state: 'halted', cost: { usd: spent, source: 'reported' } });
    expect(halted.runs.slice(1).map(({ status }) => status)).toEqual(Array(4).fill('halted'));
    expect((await factory.api.factories.costs.query()).total.cost.usd).toBe(spent);
    expect((await factory.api.factories.status.query()).reserve.spentUsd).toBe(spent);
    expect(await factory.inbox()).toMatchObject([{ kind: 'held', summary: expect.stringContaining('Fuel') }]);

    await factory.api.itineraries.extend.mutate({ id, fuelUsd: 5 });
    expect((await factory.next('spender')).payload).toMatch(/Handover.*halted.*Fuel/s);
    expect((await factory.show(id)).rails).toMatchObject({ hops: { used: 2 }, runs: { used: 5 } });
  });

  test('keeps estimates and unreported runs apart in the books, and counts both against Fuel', async () => {
    await using factory = await startFactory(kind, {
      defaults: 'runner = "paid"\nfuel_usd = 10',
      agents: { tokens: 'entry = true\nmodel = "m"\nrunner = "modelled"', mute: '' },
      rest: `${routes('tokens -> mute')}
        [rates.m]\ninput_usd = 2\noutput_usd = 10
        [runners.modelled]
        command = ${JSON.stringify([process.execPath, '-p', 'JSON.stringify({ t: "usage", i: 1e6, o: 1e5 })', '{model}'])}
        cost = { match = { t = "usage" }, input = "i", output = "o" }
        [pipelines.mute]\nentry = "mute"`,
    });
    expect(await factory.quiet(await factory.trigger('tokens'))).toMatchObject({
      cost: { usd: 3, source: 'estimated' },
      rails: { fuelUsd: { used: 3 } },
    });
    const id = await factory.trigger('mute');
    await (await factory.next('mute')).exit();
    expect(await factory.quiet(id)).toMatchObject({
      cost: { usd: 0, source: 'unreported' },
      rails: { fuelUsd: { used: 0.5 } },
    });
    expect((await factory.api.factories.costs.query({ by: 'agent' })).total).toMatchObject({
      cost: { usd: 3, source: 'unreported' },
      chargedUsd: 3.5,
      estimatedRuns: 1,
      unreportedRuns: 1,
    });
  });

  test('the Reserve warns, stops and holds work, survives a restart, and rolls over', async () => {
    const clock = controlledClock();
    await using factory = await startFactory(
      kind,
      { agents: { a: 'entry = true\nrunner = "paid"' }, rest: '[reserve]\nfuel_usd = 5\nwindow = "24h"' },
      clock,
    );
    await factory.trigger('a');
    const first = await factory.next('a');
    await first.spend(4);
    await first.exit();
    await factory.settled(first);
    expect(await factory.inbox()).toMatchObject([
      { kind: 'reserve', summary: expect.stringContaining('80%') },
    ]);

    await clock.advance(factory, hour);
    const held = [await factory.trigger('a'), await factory.trigger('a')];
    await factory.restart();
    for (const id of held)
      expect(await factory.show(id)).toMatchObject({
        state: 'halted',
        flights: [{ state: 'held', heldBy: 'reserve' }],
      });
    expect(await factory.inbox()).toMatchObject([
      { kind: 'help', count: 1, summary: expect.stringContaining('2027-03-02T00:00:00Z') },
    ]);
    expect((await factory.api.factories.status.query()).reserve.hold).toMatchObject({
      until: '2027-03-02T00:00:00.000Z',
      waiting: 2,
    });

    await clock.advance(factory, 23 * hour - 1);
    expect(factory.puppets.started).toHaveLength(1);
    await clock.advance(factory, 1);
    const second = await factory.next('a');
    expect((await factory.show(held[1]!)).detail).toContain('reserved what is left of the Reserve');
    expect(await factory.inbox()).toEqual([]);

    await factory.push({ agents: { a: 'entry = true\nrunner = "paid"' }, rest: '[reserve]\nfuel_usd = 4.5' });
    await second.spend(4.5);
    expect(await factory.settled(second)).toMatchObject({
      status: 'halted',
      detail: expect.stringContaining('Reserve'),
    });
    await factory.push({ agents: { a: 'entry = true\nrunner = "paid"' }, rest: '[reserve]\nfuel_usd = 50' });
    await expect.poll(() => factory.puppets.started.length).toBe(4);
  });

  test('a dangerous factory becomes active only once its figure is acknowledged', async () => {
    const agents = { a: 'entry = true\nrunner = "paid"' };
    await using factory = await startFactory(kind, { agents });
    const limit = async () => (await factory.api.factories.status.query()).reserve.limitUsd;
    await factory.push({ agents, rest: '[reserve]\nfuel_usd = 0' }).catch(() => {});
    expect(await limit()).toBe(100);
    await factory.api.factories.push.mutate({ source: readSource(factory.config), acknowledge: true });
    expect(await limit()).toBeNull();
    await expect(factory.push({ agents: { a: 'entry = true\nrunner = "typo"' } })).rejects.toThrow(
      /layover.toml:\d+/,
    );
    expect(await limit()).toBeNull();
  });
});
