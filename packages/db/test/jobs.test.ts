import { sql } from 'drizzle-orm';
import { PgBoss } from 'pg-boss';
import { expect, test } from 'vitest';
import { jobsAdapter, rows } from '../src/index.ts';
import { describeEachDatabase } from '../src/testing/index.ts';
import { openTestDatabase } from './fixtures/open.ts';

describeEachDatabase('pg-boss', (kind) => {
  test('works in and out of our transactions', async () => {
    await using database = await openTestDatabase(kind);
    const { db } = database;
    const errors: unknown[] = [];
    const boss = new PgBoss({ db: jobsAdapter(db), schedule: false, supervise: false });
    boss.on('error', (error) => errors.push(error));
    await boss.start();
    await boss.createQueue('runs', { heartbeatSeconds: 10, retryLimit: 0 });
    const state = async (id) => (await boss.findJobs('runs', { id }))[0]?.state;

    async function lifeCycle(options) {
      const id = await boss.send('runs', { text: `it's $1 "quoted"` }, options);
      await boss.insert('runs', [{ data: { n: [1] } }], options);
      const jobs = await boss.fetch('runs', { batchSize: 5, ...options });
      expect(jobs).toHaveLength(2);
      expect(jobs.map((job) => job.data)).toEqual(
        expect.arrayContaining([{ text: `it's $1 "quoted"` }, { n: [1] }]),
      );
      expect(await boss.touch('runs', id!, options)).toMatchObject({ affected: 1 });
      expect(await boss.complete('runs', id!, { ok: true }, options)).toMatchObject({ affected: 1 });
      const other = jobs.find((job) => job.id !== id)!.id;
      expect(await boss.deleteJob('runs', [other], options)).toMatchObject({ affected: 1 });
      return id;
    }
    expect(await state(await lifeCycle({}))).toBe('completed');
    expect(await state(await db.transaction((tx) => lifeCycle({ db: jobsAdapter(tx) })))).toBe('completed');

    let undone;
    const rolledBack = db.transaction(async (tx) => {
      undone = await lifeCycle({ db: jobsAdapter(tx) });
      // This one is a script with a COMMIT of its own.
      await new PgBoss({ db: jobsAdapter(tx) }).createQueue('undone');
      tx.rollback();
    });
    await expect(rolledBack).rejects.toThrow('Rollback');
    expect(await state(undone)).toBeUndefined();
    expect(await rows(db, sql`select name from pgboss.queue`)).toEqual([{ name: 'runs' }]);

    const abandoned = await boss.send('runs', {});
    await boss.fetch('runs');
    await db.execute(sql`update pgboss.job set heartbeat_on = now() - interval '1 minute'`);
    await boss.supervise();
    expect(await state(abandoned)).toBe('failed');

    await boss.stop();
    expect(errors).toEqual([]);
  });
});
