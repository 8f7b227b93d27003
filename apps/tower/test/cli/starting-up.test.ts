import { openDatabase, rows } from '@layover/db';
import { describeWithPostgres } from '@layover/db/testing';
import { sql } from 'drizzle-orm';
import { expect, test } from 'vitest';
import { createProject } from '../support/cli.ts';

describeWithPostgres('a signal during start-up', () => {
  test('lets no queued work start, and a second one exits at once', async () => {
    await using project = await createProject('server', { agents: { writer: 'entry = true' } });
    await project.serve(['--watch-only']);
    await project.json('trigger', 'writer', 'go');
    await project.json('stop');
    const { db, close } = await openDatabase({ ...project.database, log() {} });

    /** Signals a Tower whose start-up is stuck at the engine's lock. */
    const signalled = (times: number) =>
      db.transaction(async (tx) => {
        await tx.execute(sql`select from engine for update`);
        const tower = project.start(['serve', '--addr', '127.0.0.1:0', '--no-console']);
        const waiters = sql`select 1 from pg_stat_activity where datname = current_database() and wait_event_type = 'Lock'`;
        await expect.poll(() => rows(db, waiters)).not.toEqual([]);
        tower.child.kill('SIGTERM');
        await tower.printed('Stopping once start-up is done');
        if (times === 2) {
          tower.child.kill('SIGTERM');
          await tower.done;
        }
        return { tower };
      });

    expect(await (await signalled(1)).tower.done).toMatchObject({ code: 0 });
    expect(await (await signalled(2)).tower.done).toMatchObject({ code: 1, stderr: '' });
    expect(await rows(db, sql`select id from runs`)).toEqual([]);
    await close();
  });
});
