import type { SQL } from 'drizzle-orm';
import { PgDatabase, PgDialect, PgJsonb, PgTransaction, type PgTransactionConfig } from 'drizzle-orm/pg-core';
import { type PgRemoteQueryResultHKT, PgRemoteSession } from 'drizzle-orm/pg-proxy';
import type { Connection, Driver, Result } from './driver.ts';
import { inSavepoint, inTransaction } from './transaction.ts';
import { toParameter } from './values.ts';

/** Either database, or a transaction on it. */
export type Db = PgDatabase<PgRemoteQueryResultHKT>;

type NoSchema = Record<string, never>;
type Begin = <T>(work: (connection: Connection) => Promise<T>) => Promise<T>;

const dialect = new PgDialect({ casing: 'snake_case' });

// Values arrive parsed. Drizzle would parse strings again, and turn a stored "1" into 1.
PgJsonb.prototype.mapFromDriverValue = (value) => value;

/** Drizzle's own drivers disagree on types and results, and never prepare; this one serves both. */
class Session extends PgRemoteSession<NoSchema, NoSchema> {
  readonly connection: Connection;
  readonly #begin: Begin;

  constructor(connection: Connection, begin: Begin) {
    super(
      async (text, values, method) => {
        if (method === 'execute') return { rows: await runForObjects(connection, text, values) };
        const results = await connection.run({ text, params: values.map(toParameter) });
        return { rows: results.flatMap((result) => result.rows) };
      },
      dialect,
      undefined,
    );
    this.connection = connection;
    this.#begin = begin;
  }

  override transaction<T>(work: (tx: Transaction) => Promise<T>, config?: PgTransactionConfig): Promise<T> {
    return this.#begin(async (connection) => {
      const session = new Session(connection, (nested) => inSavepoint(connection, nested));
      const tx = new Transaction(dialect, session, undefined);
      if (config) await tx.setTransaction(config);
      return work(tx);
    });
  }
}

class Transaction extends PgTransaction<PgRemoteQueryResultHKT, NoSchema, NoSchema> {
  override transaction<T>(work: (tx: Transaction) => Promise<T>): Promise<T> {
    return this._.session.transaction(work);
  }
}

export function createDb(driver: Pick<Driver, 'run' | 'reserve'>): Db {
  return new PgDatabase(dialect, new Session(driver, (work) => inTransaction(driver, work)), undefined);
}

/** Runs raw SQL. Keys are the column names as Postgres gives them. */
export async function rows<T>(db: Db, query: SQL): Promise<T[]> {
  return (await db.execute(query)) as T[];
}

/** Runs text with `$1` placeholders, and throws Postgres's error without Drizzle's wrapper. */
export function runText(db: Db, text: string, values: unknown[], prepared?: boolean) {
  return runForObjects((db._.session as Session).connection, text, values, prepared);
}

/** Text with no values may be a script, which cannot be prepared. */
async function runForObjects(
  connection: Connection,
  text: string,
  values: unknown[],
  prepared = values.length > 0,
) {
  const results = await connection.run({ text, params: prepared ? values.map(toParameter) : null });
  return results.flatMap(toObjects);
}

function toObjects({ columns, rows }: Result): Record<string, unknown>[] {
  return rows.map((row) => Object.fromEntries(columns.map((name, index) => [name, row[index]])));
}
