import { appendFileSync } from 'node:fs';
import { runs as runRows } from '@layover/db/schema';
import { describeWithPostgres } from '@layover/db/testing';
import { expect, test } from 'vitest';
import { transcriptPath } from '../../src/runs/folder.ts';
import { controlledClock, minute } from '../support/clock.ts';
import type { Puppet } from '../support/puppets.ts';
import { startFactory } from '../support/tower.ts';

describeWithPostgres('several Towers on one Postgres', () => {
  test('share the work within their capacities, under one set of Slots, Fuel and one Ground Stop', async () => {
    await using factory = await startFactory(
      'server',
      {
        defaults: 'max_concurrent_runs = 5\nrunner = "paid"',
        agents: { a: 'entry = true' },
        rest: '[reserve]\nfuel_usd = 5',
      },
      { capacity: 2 },
    );
    const others = [await factory.addTower(), await factory.addTower()];
    for (let count = 0; count < 7; count++) await factory.trigger('a');
    const runs: Puppet[] = [];
    while (runs.length < 5) runs.push(await factory.next('a'));
    const perTower = [factory, ...others].map(
      ({ tower }) => runs.filter(({ env }) => env.LAYOVER_MCP_URL === `${tower.url}/mcp`).length,
    );
    expect(perTower.sort()).toEqual([1, 2, 2]);
    expect(await others[0]!.api.factories.status.query()).toMatchObject({
      slots: { used: 5 },
      queued: [{ count: 2 }],
    });

    for (const run of runs) await run.spend(1);
    for (const run of runs)
      expect(await factory.settled(run)).toMatchObject({ status: 'halted', cost: { usd: 1 } });
    await factory.push({
      defaults: 'max_concurrent_runs = 5\nrunner = "paid"',
      agents: { a: 'entry = true' },
    });
    const next: Puppet[] = [];
    while (next.length < 5) next.push(await factory.next('a'));

    await others[1]!.api.tower.groundStop.mutate();
    for (const run of next) expect((await run.call('layover_status')).status).toBe(401);
    await Promise.all(next.map(({ gone }) => gone));
  });

  test('book what only a dead Tower had read, though a survivor has charged the rails more', async () => {
    await using factory = await startFactory('server', {
      defaults: 'runner = "paid"',
      agents: { a: 'entry = true' },
    });
    await factory.trigger('a');
    const run = await factory.next('a');
    await run.print('At work.');
    await run.exit();
    const { cost, chargedUsd } = await factory.settled(run);
    expect(cost).toEqual({ usd: 0, source: 'unreported' });
    expect(chargedUsd).toBeGreaterThan(0.002);

    // As a Tower leaves it that was cut off from the database, and then killed.
    appendFileSync(transcriptPath(factory.tower.dataDir, run.id), '{"type":"usage","usd":0.002}\n');
    await factory.tower.db.update(runRows).set({ settledElsewhere: true });
    await factory.restart();

    expect(await factory.settled(run)).toMatchObject({
      cost: { usd: 0.002, source: 'reported' },
      chargedUsd,
    });
  });

  test('serve any transcript, live or after its Tower has gone, and fire a schedule once', async () => {
    const clock = controlledClock();
    await using factory = await startFactory(
      'server',
      {
        agents: { a: 'entry = true', timed: '' },
        rest: '[pipelines.p]\nentry = "timed"\noverlap = "allow"\ntrigger = { every = "1m" }',
      },
      clock,
    );
    const other = await factory.addTower({ watchOnly: true });
    await other.api.itineraries.trigger.mutate({ name: 'a', body: 'go' });
    const run = await factory.next('a');
    const followed: string[] = [];
    const ended = new Promise<void>((onComplete, onError) =>
      other.api.runs.follow.subscribe(
        { id: run.id },
        { onData: ({ data }) => followed.push(...data.lines.map(({ text }) => text)), onComplete, onError },
      ),
    );
    const lines = ['first', 'é'.repeat(100_000), 'ü'.repeat(100_000), 'last'];
    await run.print(lines[0]!);
    await expect.poll(() => followed).toEqual(['first']);
    for (const line of lines.slice(1)) await run.print(line);
    await run.exit();
    await ended;
    expect(followed.join('')).toBe(lines.join(''));

    clock.skip(minute);
    await Promise.all([factory, other].map(({ tower }) => tower.engine.tick()));
    expect((await other.api.itineraries.list.query({ pipeline: 'p' })).items).toHaveLength(1);

    await factory.tower.stop({ now: true });
    const first = await other.api.runs.transcript.query({ id: run.id });
    const second = await other.api.runs.transcript.query({ id: run.id, offset: first.next });
    expect([...first.lines, ...second.lines].map(({ text }) => text)).toEqual(lines);
  });
});
