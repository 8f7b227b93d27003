import { readMigrationFiles } from 'drizzle-orm/migrator';
import { createDb, type Db, runText } from '../db.ts';
import { DatabaseOpenError } from '../errors.ts';
import { appliedMigrations, applyMigrations, lockMigrations, migrationsFolder } from '../migrate.ts';
import { type DatabaseOptions, openDriver } from '../open.ts';
import { listTables, quoted } from './catalog.ts';
import { type Batch, loadTables } from './load.ts';

export interface Restoration {
  /** The schema that the rows are in, as `appliedMigrations` gave it. */
  migrations: number[];
  batches: AsyncIterable<Batch>;
  /** Runs in the same transaction, once the schema is today's. */
  finish(tx: Db): Promise<void>;
}

async function requireEmpty(tx: Db, version: number): Promise<void> {
  const refuse = (cause: string) =>
    new DatabaseOpenError(
      `The database is not empty: ${cause}. Restore into a new one, with another --data-dir or DATABASE_URL. Nothing was changed.`,
    );
  const tables = (await listTables(tx)).map(({ name }) => name);
  const applied = (await appliedMigrations(tx)).length;
  if (tables.length > 0 && applied === 0) throw refuse(`it has a table ${tables[0]}`);
  // Any command that opens a database leaves the engine's row in it.
  for (const table of tables.filter((name) => name !== 'engine')) {
    const found = await runText(tx, `select from ${quoted(table)} limit 1`, []);
    if (found.length > 0) throw refuse(`its table ${table} has rows`);
  }
  if (applied > version) throw refuse('it has a later schema than the backup');
}

/** Fills an empty database, all or nothing: the backup's own schema, then its rows, then the later migrations. */
export async function restoreDatabase(
  options: DatabaseOptions,
  { migrations, batches, finish }: Restoration,
  folder = migrationsFolder,
): Promise<void> {
  const known = readMigrationFiles({ migrationsFolder: folder });
  if (migrations.some((stamp, index) => stamp !== known[index]?.folderMillis)) {
    throw new DatabaseOpenError(
      'The backup has a schema that this Layover does not know. Restore it with the release that made it, or a later one.',
    );
  }
  async function fill(tx: Db): Promise<void> {
    await lockMigrations(tx);
    await requireEmpty(tx, migrations.length);
    await applyMigrations(tx, known.slice(0, migrations.length));
    await runText(tx, 'delete from engine', []);
    await loadTables(tx, batches);
    await applyMigrations(tx, known);
    await finish(tx);
  }
  const driver = await openDriver(options, (unhurried) =>
    createDb(unhurried)
      .transaction(fill)
      .catch((error) => {
        if (error instanceof DatabaseOpenError) throw error;
        throw new DatabaseOpenError(
          `The backup could not be restored: ${(error.cause ?? error).message}. Put that right and restore it again; nothing was changed.`,
          { cause: error },
        );
      }),
  );
  await driver.close();
}
