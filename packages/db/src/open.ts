import { createDb, type Db } from './db.ts';
import type { Driver, Log } from './driver.ts';
import { DatabaseOpenError } from './errors.ts';
import { migrate, migrationsFolder } from './migrate.ts';

export interface Database extends Pick<Driver, 'listen' | 'close'> {
  kind: 'embedded' | 'server';
  db: Db;
}

export interface DatabaseOptions {
  /** A Postgres server. Without one, the embedded database in `dataDir` is used. */
  url?: string;
  dataDir: string;
  log: Log;
}

/** Throws `DatabaseOpenError` or `FolderLockedError`, whose messages are for the user. */
export function openDatabase(options: DatabaseOptions): Promise<Database> {
  return openWithMigrations(options, migrationsFolder);
}

export async function openWithMigrations(
  { url, dataDir, log }: DatabaseOptions,
  folder: string,
): Promise<Database> {
  const prepare = (driver: Driver) =>
    migrate(createDb(driver), folder, log).catch((error) => {
      if (error instanceof DatabaseOpenError) throw error;
      throw new DatabaseOpenError(
        `Could not bring the database schema up to date: ${(error.cause ?? error).message}. Put that right and start again; nothing was lost.`,
        { cause: error },
      );
    });
  const driver = url
    ? await (await import('./server.ts')).openServer(url, prepare)
    : await (await import('./embedded/open.ts')).openEmbedded(dataDir, log, prepare);
  return {
    kind: url ? 'server' : 'embedded',
    db: createDb(driver),
    listen: driver.listen,
    close: driver.close,
  };
}
