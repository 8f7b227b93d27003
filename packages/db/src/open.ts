import { createDb, type Db } from './db.ts';
import type { Driver, Log } from './driver.ts';
import { DatabaseOpenError } from './errors.ts';
import { migrate, migrationsFolder } from './migrate.ts';

export interface Database extends Pick<Driver, 'listen' | 'close'> {
  kind: 'embedded' | 'server';
  db: Db;
  /** Lends the database as it is at one moment, for as long as `read` takes, while work goes on. */
  withSnapshot<T>(read: (snapshot: Db) => Promise<T>): Promise<T>;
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

/** `prepare` has the database first, with no limit on its statements. */
export async function openDriver(
  { url, dataDir, log }: DatabaseOptions,
  prepare: (driver: Driver) => Promise<void>,
): Promise<Driver> {
  return url
    ? (await import('./server.ts')).openServer(url, prepare)
    : (await import('./embedded/open.ts')).openEmbedded(dataDir, log, prepare);
}

export async function openWithMigrations(options: DatabaseOptions, folder: string): Promise<Database> {
  const { url, log } = options;
  const prepare = (driver: Driver) =>
    migrate(createDb(driver), folder, log).catch((error) => {
      if (error instanceof DatabaseOpenError) throw error;
      throw new DatabaseOpenError(
        `Could not bring the database schema up to date: ${(error.cause ?? error).message}. Put that right and start again; nothing was lost.`,
        { cause: error },
      );
    });
  const driver = await openDriver(options, prepare);
  return {
    kind: url ? 'server' : 'embedded',
    db: createDb(driver),
    withSnapshot: (read) =>
      driver.aside((connection) =>
        createDb({ run: connection.run, reserve: (use) => use(connection) }).transaction(
          async (snapshot) => {
            // The first query fixes the moment.
            await snapshot.execute('select');
            return read(snapshot);
          },
          {
            isolationLevel: 'repeatable read',
            accessMode: 'read only',
          },
        ),
      ),
    listen: driver.listen,
    close: driver.close,
  };
}
