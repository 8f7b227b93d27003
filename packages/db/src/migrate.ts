import { fileURLToPath } from 'node:url';
import { sql } from 'drizzle-orm';
import { type MigrationMeta, readMigrationFiles } from 'drizzle-orm/migrator';
import { type Db, rows } from './db.ts';
import type { Log } from './driver.ts';
import { DatabaseOpenError } from './errors.ts';

declare global {
  interface ImportMeta {
    /** Set by the Tower's build, which copies the migrations beside its output. */
    bundled?: true;
  }
}

export const migrationsFolder = fileURLToPath(
  new URL(import.meta.bundled ? './drizzle' : '../../../drizzle', import.meta.url),
);

export async function lockMigrations(tx: Db): Promise<void> {
  await tx.execute(sql`select pg_advisory_xact_lock(hashtext('layover migrations'))`);
}

/** Applies those that are missing, under `lockMigrations`, and says how many that was. */
export async function applyMigrations(tx: Db, known: MigrationMeta[]): Promise<number> {
  await tx.execute(sql`
    create schema if not exists drizzle;
    create table if not exists drizzle.__drizzle_migrations (
      id serial primary key, hash text not null, created_at bigint
    )`);
  const pending = await findPending(tx, known);
  for (const migration of pending) {
    for (const statement of migration.sql) await tx.execute(sql.raw(statement));
    await tx.execute(sql`
      insert into drizzle.__drizzle_migrations (hash, created_at)
      values (${migration.hash}, ${migration.folderMillis})`);
  }
  return pending.length;
}

/** Applies what is missing, all or nothing. Drizzle's own migrator takes no lock and accepts a later schema. */
export async function migrate(db: Db, folder: string, log: Log): Promise<void> {
  const known = readMigrationFiles({ migrationsFolder: folder });
  if ((await findPending(db, known)).length === 0) return;

  const applied = await db.transaction(async (tx) => {
    await lockMigrations(tx);
    return applyMigrations(tx, known);
  });
  const before = known.length - applied;
  if (applied > 0 && before > 0)
    log(`Upgraded the database schema from version ${before} to ${known.length}.`);
}

/** A database's schema version: the time at which each of its migrations was written. */
export async function appliedMigrations(db: Db): Promise<number[]> {
  const tables = await rows(
    db,
    sql`select 1 from pg_tables where schemaname = 'drizzle' and tablename = '__drizzle_migrations'`,
  );
  if (tables.length === 0) return [];
  const applied = await rows<{ created_at: number }>(
    db,
    sql`select created_at from drizzle.__drizzle_migrations order by id`,
  );
  return applied.map((row) => row.created_at);
}

async function findPending(db: Db, known: MigrationMeta[]): Promise<MigrationMeta[]> {
  const applied = await appliedMigrations(db);
  if (applied.slice(0, known.length).some((stamp, index) => stamp !== known[index]?.folderMillis)) {
    throw new DatabaseOpenError(
      'The database holds a schema that this Layover did not make. Give Layover a database of its own, or use the build that made it.',
    );
  }
  if (applied.length > known.length) {
    throw new DatabaseOpenError(
      `The database has schema version ${applied.length}, and this Layover knows only version ${known.length}. Upgrade Layover.`,
    );
  }
  return known.slice(applied.length);
}
