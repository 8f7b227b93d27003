import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describeEachDatabase } from '@layover/db/testing';
import { expect, test } from 'vitest';
import { living } from '../processes/support.ts';
import { controlledClock, hour } from '../support/clock.ts';
import type { Puppet } from '../support/puppets.ts';
import { routes, startFactory } from '../support/tower.ts';

describeEachDatabase('a Ground Stop', (kind) => {
  test('kills the tokens and processes of 50 runs, and lets nothing start until it is released', async () => {
    const clock = controlledClock();
    const sketch = {
      defaults: 'max_concurrent_runs = 50\nstop_grace = "1s"',
      agents: { a: 'entry = true', gated: '', sleeper: 'entry = true', timed: '' },
      rest: `${routes('a -> gated; approval = true')}[pipelines.hourly]\nentry = "timed"\ntrigger = { every = "1h" }`,
    };
    await using factory = await startFactory(kind, sketch, clock);
    await factory.trigger('sleeper');
    const sleeper = await factory.next('sleeper');
    await sleeper.call('layover_wait', { until: '30m', because: 'later' });
    await sleeper.exit();
    await factory.settled(sleeper);

    const ids = await Promise.all(Array.from({ length: 51 }, () => factory.trigger('a')));
    const runs: Puppet[] = [];
    while (runs.length < 50) runs.push(await factory.next('a'));
    const pids = runs.map(({ pid }) => pid);
    for (const [index, run] of runs.entries()) {
      if (index % 2 === 0) await run.ignoreSignals();
      if (index % 3 === 0) pids.push(await run.spawnDetached());
    }
    await runs[0]!.send('gated', 'needs approval');
    const [approval] = await factory.inbox();

    expect(await factory.api.tower.groundStop.mutate()).toEqual({ stoppedRuns: 50 });
    const answers = await Promise.all(runs.map((run) => run.send('gated', 'too late')));
    expect(new Set(answers.map(({ status }) => status))).toEqual(new Set([401]));
    for (const id of ids) expect((await factory.quiet(id)).state).toBe('halted');
    expect(living(pids)).toEqual([]);

    await factory.restart();
    await expect(factory.trigger('a')).rejects.toThrow('Ground Stop');
    await factory.api.inbox.approve.mutate({ id: approval!.id });
    await factory.api.runs.retry.mutate({ id: sleeper.id });
    await factory.api.runs.steer.mutate({ id: runs[1]!.id, text: 'Do it differently.' });
    await factory.api.itineraries.extend.mutate({ id: ids[2]!, fuelUsd: 1 });
    await factory.push({ ...sketch, defaults: 'max_concurrent_runs = 3' });
    await clock.advance(factory, 2 * hour, hour);
    expect((await factory.api.factories.status.query()).slots.used).toBe(0);
    expect(factory.puppets.started).toHaveLength(51);

    await factory.api.tower.releaseGroundStop.mutate();
    expect((await factory.next('a')).payload).toMatch(/Handover.*Ground Stop/s);
    expect((await factory.show(ids[5]!)).rails).toMatchObject({ hops: { used: 1 }, runs: { used: 1 } });
  });

  test('is engaged by a file, and leaves work that is not safe to repeat to a person', async () => {
    await using factory = await startFactory(kind, {
      agents: { publisher: 'entry = true\nrecovery = "manual"' },
    });
    const file = join(factory.tower.dataDir, 'GROUND_STOP');
    const groundStop = async () => (await factory.api.factories.status.query()).groundStop;
    const id = await factory.trigger('publisher');
    const run = await factory.next('publisher');
    writeFileSync(file, '');
    expect(await factory.settled(run)).toMatchObject({ status: 'halted' });
    await expect.poll(groundStop).toMatchObject({ by: 'the GROUND_STOP file' });

    rmSync(file);
    await expect.poll(groundStop).toBeNull();
    expect((await factory.show(id)).state).toBe('awaiting_human');
    await factory.api.runs.retry.mutate({ id: run.id });
    await factory.next('publisher');
    expect((await factory.show(id)).rails).toMatchObject({ hops: { used: 1 }, runs: { used: 1 } });

    writeFileSync(file, '');
    await expect.poll(groundStop).not.toBeNull();
    await factory.api.tower.releaseGroundStop.mutate();
    expect([existsSync(file), await groundStop()]).toEqual([false, null]);
  });
});
