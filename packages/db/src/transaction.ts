import type { Connection, Driver } from './driver.ts';
import { SqlError } from './errors.ts';

type Work<T> = (connection: Connection) => Promise<T>;

export function inTransaction<T>(driver: Pick<Driver, 'reserve'>, work: Work<T>): Promise<T> {
  return driver.reserve((connection) =>
    bracket(connection, { begin: 'begin', commit: 'commit', rollback: 'rollback' }, work),
  );
}

export function inSavepoint<T>(connection: Connection, work: Work<T>): Promise<T> {
  // A repeated name means the innermost savepoint.
  const commit = 'release savepoint nested';
  const rollback = `rollback to savepoint nested; ${commit}`;
  return bracket(connection, { begin: 'savepoint nested', commit, rollback }, work);
}

async function bracket<T>(
  connection: Connection,
  commands: Record<'begin' | 'commit' | 'rollback', string>,
  work: Work<T>,
): Promise<T> {
  const send = (text: string) => connection.run({ text, params: null });
  let ended = false;
  let isFirst = true;
  const begun = send(commands.begin);
  begun.catch(() => {});

  const run: Connection['run'] = async (statement) => {
    // A first query travels with BEGIN. A write may not: were BEGIN to fail, it would commit by itself.
    const joinsBegin = isFirst && statement.text.startsWith('select ');
    isFirst = false;
    if (!joinsBegin) await begun;
    // A late statement would otherwise land in whatever uses the connection next.
    if (ended) throw new SqlError('25P01', 'This transaction has ended.');
    return (await Promise.all([connection.run(statement), begun]))[0];
  };

  try {
    const value = await work({ run }).finally(() => {
      ended = true;
    });
    await begun;
    const [outcome] = await send(commands.commit);
    // Postgres answers the commit of a failed transaction with a rollback, and no error.
    if (outcome?.command === 'ROLLBACK') {
      throw new SqlError('25P02', 'The transaction was rolled back, because one of its statements failed.');
    }
    return value;
  } catch (error) {
    // A connection that cannot roll back is gone, and its transaction with it.
    await send(commands.rollback).catch(() => {});
    throw error;
  }
}
