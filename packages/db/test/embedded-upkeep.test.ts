import { sql } from 'drizzle-orm';
import { expect, test } from 'vitest';
import { maintain } from '../src/embedded/maintain.ts';
import { rows } from '../src/index.ts';
import { openTestDatabase } from './fixtures/open.ts';

const megabyte = 2 ** 20;

test('it vacuums and analyses by itself', async () => {
  await using database = await openTestDatabase('embedded');
  await database.db.execute(
    'insert into notes select generate_series(1, 1000); delete from notes where id > 10',
  );
  const state = sql`
    select reltuples, pg_stat_get_dead_tuples(oid) as dead, pg_stat_get_vacuum_count(oid) as vacuums
    from pg_class where relname = 'notes'`;
  await expect.poll(() => rows(database.db, state)).toEqual([{ reltuples: 10, dead: 0, vacuums: 1 }]);
  expect(database.logged).toEqual([]);
});

test('rewriting the same rows grows neither the table nor the log', async () => {
  await using database = await openTestDatabase('embedded');
  const { db } = database;
  await db.execute(`insert into notes select generate_series(1, 5000), repeat('x', 1500)`);
  for (let round = 0; round < 25; round++) {
    await db.execute(
      `update notes set body = repeat('${round % 10}', 1500); select pg_stat_force_next_flush()`,
    );
    await maintain(db);
  }
  const [size] = await rows<any>(
    db,
    sql`select pg_table_size('notes') as notes, sum(size)::bigint as log,
      (pg_current_wal_lsn() - '0/0')::bigint as written from pg_ls_waldir()`,
  );
  expect(size.written).toBeGreaterThan(180 * megabyte);
  expect(size.log).toBeLessThanOrEqual(80 * megabyte);
  expect(size.notes).toBeLessThan(25 * megabyte);
});
