import { join } from 'node:path';
import { createDb } from '../db.ts';
import type { Driver, Log } from '../driver.ts';
import { DatabaseOpenError, isUnavailable } from '../errors.ts';
import { FolderLockedError, lockFolder } from '../lock.ts';
import { startDriver } from './driver.ts';
import { ensureCluster } from './folder.ts';
import { maintain } from './maintain.ts';

const MAINTENANCE_MS = 5000;

export async function openEmbedded(
  dataDir: string,
  log: Log,
  prepare: (driver: Driver) => Promise<void>,
): Promise<Driver> {
  const home = join(dataDir, 'database');
  const closed = new AbortController();
  let lock: { release(): void } | undefined;
  let driver: Driver | undefined;

  async function close() {
    closed.abort();
    await driver?.close();
    lock?.release();
  }

  try {
    lock = await lockFolder(home);
    driver = await startDriver(await ensureCluster(home), log);
    await prepare(driver);
  } catch (error) {
    await close();
    if (error instanceof DatabaseOpenError || error instanceof FolderLockedError) throw error;
    throw new DatabaseOpenError(
      `Could not open the database in ${home}. ${(error as Error).message.replace(/\.?$/, '.')} Check that folder's permissions and free space, or restore a backup into a new data folder.`,
      { cause: error },
    );
  }
  keepMaintained(driver, log, closed.signal);
  return { ...driver, close };
}

function keepMaintained(driver: Driver, log: Log, closed: AbortSignal): void {
  const db = createDb(driver);
  const timer = setTimeout(async () => {
    await maintain(db).catch((error) => {
      if (!isUnavailable(error)) log(`Could not maintain the embedded database: ${error.cause.message}.`);
    });
    if (!closed.aborted) timer.refresh();
  }, MAINTENANCE_MS);
  closed.addEventListener('abort', () => clearTimeout(timer));
}
