import { sql } from 'drizzle-orm';
import { bigint, customType, jsonb, pgTable, text, timestamp } from 'drizzle-orm/pg-core';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { isUnavailable, rows } from '../src/index.ts';
import { describeEachDatabase } from '../src/testing/index.ts';
import { openTestDatabase } from './fixtures/open.ts';

const bytea = customType<{ data: Buffer }>({ dataType: () => 'bytea' });
const samples = pgTable('samples', {
  bigCount: bigint({ mode: 'number' }),
  seenAt: timestamp({ withTimezone: true }),
  data: jsonb(),
  bytes: bytea(),
  tags: text().array(),
});
const tags = ['a,b', 'say "hi"', 'back\\slash', '', 'NULL', '{é✈}'];
const seenAt = new Date('2027-03-04T05:06:07.089Z');
const bytes = Buffer.from([0, 255, 92]);

describeEachDatabase('values and transactions', (kind) => {
  let database;
  let db;
  beforeAll(async () => {
    database = await openTestDatabase(kind);
    db = database.db;
    await db.execute(
      'create table samples (big_count bigint, seen_at timestamptz, data jsonb, bytes bytea, tags text[])',
    );
  });
  afterAll(() => database[Symbol.asyncDispose]());
  const add = (handle, id) => handle.execute(sql`insert into notes values (${id})`);
  const has = async (id) => (await rows(db, sql`select 1 from notes where id = ${id}`)).length === 1;

  test.each([[{ a: [1, null] }], [[1, 'two']], ['123'], ['text'], [false]])(
    'a row with the JSON %j comes back as it went in',
    async (data) => {
      const row = { bigCount: 2 ** 53 - 1, seenAt, data, bytes, tags };
      await db.delete(samples);
      await db.insert(samples).values(row);
      expect(await db.select().from(samples)).toStrictEqual([row]);
      expect(await rows(db, sql`select * from samples`)).toStrictEqual([
        { big_count: row.bigCount, seen_at: seenAt, data, bytes, tags },
      ]);
    },
  );

  test('raw parameters and results, also once the statement is prepared', async () => {
    const query = sql`
      select ${seenAt}::timestamptz as at, ${{ a: 1 }}::jsonb as object, ${'[1]'}::jsonb as json,
        ${bytes}::bytea as bytes, ${sql.param([...tags, null])}::text[] as tags, ${true}::bool as yes,
        ${sql.param([[1], [2]])}::bigint[] as grid, ${sql.param([seenAt])}::timestamptz[] as times,
        ${sql.param([])}::int[] as empty, ${null}::int as nothing, ${2n ** 60n}::bigint as huge,
        ${1.5}::float8 as float, ${1.5}::numeric as exact, ${'x'} as untyped, count(*) as count,
        date '2027-01-02' as day, interval '90 s' as span`;
    for (let round = 0; round < 3; round++) {
      expect(await db.transaction((tx) => rows(tx, query))).toStrictEqual([
        {
          at: seenAt,
          object: { a: 1 },
          json: [1],
          bytes,
          tags: [...tags, null],
          yes: true,
          grid: [[1], [2]],
          times: [seenAt],
          empty: [],
          nothing: null,
          huge: 2n ** 60n,
          float: 1.5,
          exact: '1.5',
          untyped: 'x',
          count: 1,
          day: '2027-01-02',
          span: '00:01:30',
        },
      ]);
    }
  });

  test('the query builder uses prepared statements, and their number is bounded', async () => {
    await db.transaction(async (tx) => {
      for (let n = 0; n < 1200; n++) await tx.execute(sql`select ${sql.raw(`${n}`)}, ${n}::int`);
      for (let n = 0; n < 3; n++)
        await tx
          .select({ tags: samples.tags })
          .from(samples)
          .limit(n + 1);
      const prepared = await rows<any>(
        tx,
        sql`select statement, generic_plans + custom_plans as uses from pg_prepared_statements`,
      );
      expect(prepared).toContainEqual({ statement: 'select "tags" from "samples" limit $1', uses: 3 });
      expect(prepared.length).toBeLessThan(1100);
    });
  });

  test('a failed statement names its cause, and is no outage', async () => {
    await add(db, 1);
    const error = await add(db, 1).catch((caught) => caught);
    expect(error.cause).toMatchObject({ code: '23505', constraint_name: 'notes_pkey' });
    expect(isUnavailable(error)).toBe(false);
    await add(db, 2);
    expect(await has(2)).toBe(true);
  });

  test('a nested transaction rolls back alone', async () => {
    await db.transaction(async (tx) => {
      await add(tx, 10);
      const nested = tx.transaction(async (inner) => {
        await inner.transaction((innermost) => add(innermost, 11));
        await add(inner, 10);
      });
      await expect(nested).rejects.toThrow();
      await add(tx, 12);
    });
    expect([await has(10), await has(11), await has(12)]).toEqual([true, false, true]);
  });

  test('a swallowed error does not pass for a commit', async () => {
    const outcome = db.transaction(async (tx) => {
      await add(tx, 20);
      await add(tx, 20).catch(() => {});
    });
    await expect(outcome).rejects.toThrow('rolled back');
    expect(await has(20)).toBe(false);
  });

  test('the handle of an ended transaction is refused', async () => {
    let leaked;
    await db.transaction(async (tx) => {
      leaked = tx;
    });
    await expect(add(leaked, 30)).rejects.toMatchObject({ cause: { code: '25P01' } });
  });

  test('concurrent transactions that lock a row lose no update', async () => {
    await db.execute(sql`insert into notes values (40, '')`);
    const append = () =>
      db.transaction(async (tx) => {
        const [note] = await rows<any>(tx, sql`select body from notes where id = 40 for update`);
        await tx.execute(sql`update notes set body = ${`${note.body}x`} where id = 40`);
      });
    await Promise.all(Array.from({ length: 30 }, append));
    expect(await rows(db, sql`select length(body) from notes where id = 40`)).toEqual([{ length: 30 }]);
  });

  test('only committed notifications arrive', async () => {
    const heard: string[] = [];
    await database.listen(
      'News',
      (payload) => heard.push(payload),
      () => heard.push('listening'),
    );
    const notify = (tx, payload) => tx.execute(sql`select pg_notify('News', ${payload})`);
    await expect(db.transaction((tx) => notify(tx, 'lost').then(() => tx.rollback()))).rejects.toThrow();
    await db.transaction((tx) => notify(tx, 'kept'));
    await expect.poll(() => heard).toEqual(['listening', 'kept']);
  });

  test('waiting on the outer handle inside a transaction ends in an error, not a deadlock', async () => {
    const stuck = db.transaction(async (tx) => {
      await add(tx, 50);
      await add(db, 50);
      await add(tx, 51);
    });
    expect(isUnavailable(await stuck.catch((error) => error))).toBe(true);
    expect(await has(51)).toBe(false);
    if (kind === 'embedded') expect(database.logged).toEqual([expect.stringContaining('its own handle')]);
  });
});
