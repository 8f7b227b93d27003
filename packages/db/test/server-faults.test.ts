import { inspect } from 'node:util';
import { sql } from 'drizzle-orm';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { DatabaseOpenError, isUnavailable, openDatabase, rows } from '../src/index.ts';
import { describeWithPostgres, startPostgres } from '../src/testing/index.ts';
import { startProxy } from './fixtures/proxy.ts';

const POOL = 10;

describeWithPostgres('a server in trouble', () => {
  let server;
  beforeAll(async () => {
    server = await startPostgres();
  });
  afterAll(() => server[Symbol.asyncDispose]());

  async function open(url) {
    const database = await openDatabase({ url, dataDir: 'unused', log: () => {} });
    onTestFinished(database.close);
    return database;
  }

  /** Takes every connection of the pool into a transaction, and calls `meanwhile` once all are in. */
  function fillPool(db, meanwhile) {
    let entered = 0;
    let proceed;
    const allIn = new Promise((resolve) => {
      proceed = resolve;
    });
    const transactions = Array.from({ length: POOL }, () =>
      db.transaction(async (tx) => {
        await tx.execute(sql`insert into notes values (${entered})`);
        if (++entered === POOL) proceed(meanwhile());
        await allIn;
        await tx.execute(sql`select 1`);
      }),
    );
    return Promise.all(
      transactions.map((done) =>
        done.then(
          () => 'committed',
          (error) => (isUnavailable(error) ? 'unavailable' : error),
        ),
      ),
    );
  }

  test.each(['fast restart', 'immediate restart', 'reset', 'silence'])(
    '%s in mid-transaction gives passing errors, and then all is as before',
    async (fault) => {
      using proxy = await startProxy(server.url);
      const restart = fault.endsWith('restart');
      const { db, listen } = await open(restart ? server.url : proxy.url);
      await db.execute('drop table if exists notes; create table notes (id int)');
      const heard: string[] = [];
      await listen(
        'news',
        (payload) => heard.push(payload),
        () => heard.push('listening'),
      );

      const cause = restart ? () => server.stop(fault.split(' ')[0]) : proxy[fault];
      expect(await fillPool(db, cause)).toEqual(Array(POOL).fill('unavailable'));
      if (fault !== 'reset') expect(await db.execute('select 1').catch(isUnavailable)).toBe(true);
      if (restart) await server.start();
      if (fault === 'silence') proxy.reset();

      await expect.poll(() => rows(db, sql`select * from notes`)).toEqual([]);
      expect(await fillPool(db, () => {})).toEqual(Array(POOL).fill('committed'));
      await expect.poll(() => heard).toEqual(['listening', 'listening']);
      await db.execute(`notify news, 'back'`);
      await expect.poll(() => heard.at(-1)).toBe('back');
    },
  );

  test('a frozen client loses its row lock', async () => {
    using proxy = await startProxy(server.url);
    const frozen = await open(proxy.url);
    const { db } = await open(server.url);
    await db.execute('create table slots (taken int); insert into slots values (0)');
    const outcome = frozen.db.transaction(async (tx) => {
      await tx.execute(sql`select 1`);
      // A statement sent in two parts would leave a pause that the server does not count as idle.
      const before = proxy.sent();
      await tx.execute(sql`update slots set taken = ${'1'} where ${'a'} = ${'a'}::text`);
      expect(proxy.sent() - before).toBe(1);
      proxy.silence();
      await db.execute('update slots set taken = taken + 10');
      proxy.reset();
    });
    expect(await outcome.catch((error) => isUnavailable(error) || error)).toBe(true);
    expect(await rows(db, sql`select taken from slots`)).toEqual([{ taken: 10 }]);
  });

  test('a wrong address gives a sentence without the password', async () => {
    const { host, password } = new URL(server.url);
    const refusal = async (url) => {
      const error = await open(url).catch((caught) => caught);
      expect(error).toBeInstanceOf(DatabaseOpenError);
      expect(error.message).toContain('DATABASE_URL');
      expect(inspect(error)).not.toMatch(new RegExp(`sesame|${password}`));
      return error.message;
    };
    expect(await refusal(`postgres://postgres:sesame@${host}/postgres`)).toContain('authentication failed');
    expect(await refusal(`postgres://postgres:${password}@${host}/absent`)).toContain(
      '"absent" does not exist',
    );
    expect(await refusal(`${server.url}?target_session_attrs=x`)).toContain('not supported');
    for (const url of ['/sesame', '#sesame', '?sesame', '?a=sesame'].map(
      (rest) => `postgres://${host}${rest}@${host}/db`,
    )) {
      expect(await refusal(url)).toContain('percent-encoded');
    }
    expect(await refusal(`mysql://root:sesame@${host}/db`)).toContain('not a Postgres address');
    await server.stop();
    onTestFinished(server.start);
    expect(await refusal(server.url)).toContain('ECONNREFUSED');
  });
});
