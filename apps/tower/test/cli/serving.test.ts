import { closeSync, existsSync, openSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { lockFolder, openDatabase, rows } from '@layover/db';
import {
  createTestDatabase,
  describeEachDatabase,
  describeWithPostgres,
  startPostgres,
} from '@layover/db/testing';
import { sql } from 'drizzle-orm';
import { expect, test } from 'vitest';
import { describeError } from '../../src/cli/log.ts';
import { createProject } from '../support/cli.ts';
import { startFactory } from '../support/tower.ts';

const sketch = { agents: { writer: 'entry = true' } };
const onlyTheSetupLink = expect.stringMatching(/^Create the first admin.*\nhttp\S+\n$/);

describeWithPostgres('layover serve', () => {
  test('drains at the first signal, and cuts runs off at the second', async () => {
    await using project = await createProject('server', sketch);
    const tower = await project.serve();
    await project.json('trigger', 'writer', 'one');
    const finishing = await project.next('writer');
    const { itineraryId } = await project.json('trigger', 'writer', 'two');
    const lingering = await project.next('writer');

    tower.child.kill('SIGTERM');
    await tower.printed('Draining');
    expect((await finishing.call('layover_report', { headline: 'Done' })).isError).toBe(false);
    await finishing.exit();
    await tower.printed('Run ended');
    tower.child.kill('SIGINT');
    await lingering.gone;
    expect(await tower.done).toMatchObject({ code: 0, stderr: onlyTheSetupLink });
    const log = tower.stdout
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
    expect(log.filter(({ msg }) => msg === 'Run ended')).toMatchObject([
      { run: finishing.id, status: 'succeeded' },
      { run: lingering.id, itinerary: itineraryId, status: 'interrupted' },
    ]);

    const again = await project.serve();
    const replacement = await project.next('writer');
    const stopping = project.start(['stop']);
    await stopping.printed('Waiting for 1 live run');
    expect(await project.json('stop', '--now')).toEqual({ stopped: true, liveRuns: 1 });
    await replacement.gone;
    expect([(await stopping.done).code, (await again.done).code]).toEqual([0, 0]);
  });

  test('waits for the lock, only watches if told to, and keeps its version when the file breaks', async () => {
    await using project = await createProject('server', sketch);
    const { layover, json } = project;
    const lock = await lockFolder(project.dataDir);
    const starting = project.serve(['--watch-only', '--capacity', '2']);
    setTimeout(lock.release, 1500);
    const tower = await starting;
    expect((await tower.api.tower.list.query()).items).toMatchObject([{ capacity: 2, takesRuns: false }]);
    expect(await layover('trigger', 'writer', 'go', '--wait', '--timeout', '1s')).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('has not ended after 1s'),
    });
    const { queued, version } = await json('status');
    expect(queued).toMatchObject([{ reason: expect.stringContaining('Waiting for a Tower') }]);
    expect((await layover('run')).stderr).toContain('starts no runs');
    expect((await layover('serve')).stderr).toContain('already serves');
    expect(project.puppets.started).toEqual([]);

    writeFileSync(project.config, '[agents.writer]\nrunner = "nobody"\n');
    expect((await layover('push')).stderr).toContain('layover.toml:2');
    await json('stop');
    expect((await layover('serve')).stderr).toContain('not valid');
    expect((await layover('serve', '-c', 'typo.toml')).stderr).toContain('typo.toml does not exist');
    await project.serve([], { cwd: project.dataDir });
    expect((await json('status')).version).toEqual(version);
    await project.next('writer');
  });

  test.for(['closed pipe', 'full disk'])('outlives a %s under its log', async (fault, { skip }) => {
    if (fault === 'full disk' && !existsSync('/dev/full')) skip();
    await using project = await createProject('server', sketch);
    const stdout = fault === 'full disk' ? openSync('/dev/full', 'w') : undefined;
    const tower = await project.serve([], { stdout });
    if (stdout) closeSync(stdout);
    tower.child.stdout?.destroy();
    const waiting = project.start(['trigger', 'writer', 'go', '--wait']);
    await (await project.next('writer')).exit();
    expect((await waiting.done).code).toBe(0);
    await project.json('stop');
    expect(await tower.done).toMatchObject({ code: 0, stderr: onlyTheSetupLink });
  });
});

describeEachDatabase('a database error in the log', (kind) => {
  test('quotes no parameter', async () => {
    await using place = await createTestDatabase(kind);
    const { db, close } = await openDatabase({ ...place, log() {} });
    const value = 'private\n    at words';
    for (const query of [sql`select ${value}::text::int`, sql`insert into inbox (id) values (${value})`]) {
      const logged = JSON.stringify(describeError(await db.execute(query).catch((error) => error)));
      expect(logged).toMatch(/invalid input syntax|violates not-null/);
      expect(logged).not.toMatch(/private|words/);
    }
    await close();
  });
});

describeWithPostgres('layover ground-stop', () => {
  test('goes through the Tower, and falls back to the file without it or its database', async () => {
    await using postgres = await startPostgres();
    await using project = await createProject('server', sketch);
    const env = { DATABASE_URL: postgres.url };
    const file = join(project.dataDir, 'GROUND_STOP');
    const tower = await project.serve([], { env });
    await project.json('trigger', 'writer', 'go');
    const first = await project.next('writer');
    expect(await project.json('ground-stop', '--reason', 'Smoke')).toMatchObject({ stoppedRuns: 1 });
    await first.gone;
    expect((await project.layover('status')).stdout).toMatch(/Ground Stop, engaged .*Smoke/);
    for (const reason of ['', 'x'.repeat(2000)])
      expect(await project.json('ground-stop', '--reason', reason)).toMatchObject({ engaged: true });
    await project.json('ground-stop', '--release');

    const second = await project.next('writer');
    await postgres.stop();
    expect((await project.layover('ground-stop')).stdout).toContain(`Wrote ${file}`);
    await second.gone;
    await postgres.start();
    await project.json('stop');
    await tower.done;
    expect((await project.start(['ground-stop', '--release'], { env }).done).code).toBe(0);
    expect(existsSync(file)).toBe(false);
    expect(await project.json('ground-stop', '--reason', 'Fire')).toMatchObject({ engaged: true, file });
    expect((await project.start(['status'], { env }).done).stdout).toContain('GROUND_STOP file: Fire');
    expect((await project.start(['run', 'writer', 'go'], { env }).done).stderr).toContain(
      'Ground Stop is engaged',
    );
  });
});

describeWithPostgres('changing nothing', () => {
  test('a dry run foresees a push, a recovery and a wait, and stores none of them', async () => {
    await using project = await createProject('server', { ...sketch, defaults: 'max_concurrent_runs = 1' });
    const unused = await project.start(['run', 'writer', 'go', '--dry-run', '--data-dir', 'new'], {
      env: { DATABASE_URL: undefined },
    }).done;
    expect(unused.stdout).toMatch(/^Would make the file the active.*Would start writer/s);
    expect(readdirSync(project.dir)).toEqual(['layover.toml']);

    const tower = await project.serve();
    await project.json('trigger', 'writer', 'one');
    const writer = await project.next('writer');
    const waits = [{ title: 'two', reason: expect.stringContaining('Waiting for a Slot') }];
    expect(await project.json('run', 'writer', 'two', '--dry-run')).toMatchObject({
      alreadyRunning: 1,
      waits,
    });
    tower.child.kill('SIGKILL');
    await writer.gone;

    const { db, close } = await openDatabase({ ...project.database, log() {} });
    const stored = () => rows(db, sql`select revision, (select count(*) from itineraries) from engine`);
    const before = await stored();
    expect(await project.json('run', 'writer', 'two', '--dry-run')).toMatchObject({
      push: { changed: false },
      settles: [{ id: writer.id }],
      starts: [{ title: 'one' }],
      waits,
    });
    expect(await stored()).toEqual(before);
    expect(project.puppets.started).toHaveLength(1);
    await close();
  });

  test('a visiting Tower leaves a due tick for the next one that serves', async () => {
    let now = Date.now();
    const rest = '[pipelines.sweep]\nentry = "writer"\ntrigger = { every = "1h" }';
    await using factory = await startFactory('server', { ...sketch, rest }, { now: () => now });
    await factory.tower.stop();
    now += 2 * 3_600_000;
    await factory.restart({ visiting: true });
    await factory.tower.engine.tick();
    expect((await factory.api.factories.ticks.query()).items).toEqual([]);
    now += 1000;
    await factory.restart();
    expect((await factory.next('writer')).payload).toContain('Scheduled tick');
  });
});
