import { constants, copyFile, mkdir, readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { Connection } from '../driver.ts';
import { makeDraft } from './folder.ts';
import { startThread } from './thread.ts';

const WAL = 'pg_wal';

type InTurn = <T>(use: (connection: Connection) => Promise<T>) => Promise<T>;

async function copyTree(from: string, to: string, skip?: string): Promise<void> {
  await mkdir(to, { recursive: true });
  for (const entry of await readdir(from, { withFileTypes: true })) {
    if (entry.name === skip) continue;
    const [source, target] = [join(from, entry.name), join(to, entry.name)];
    const copying = entry.isDirectory()
      ? copyTree(source, target)
      : copyFile(source, target, constants.COPYFILE_FICLONE);
    // Postgres may have dropped it meanwhile.
    await copying.catch((error) => {
      if (error.code !== 'ENOENT') throw error;
    });
  }
}

async function lastCheckpoint(connection: Connection, first = ''): Promise<unknown> {
  const text = `${first} select redo_lsn from pg_control_checkpoint()`;
  return (await connection.run({ text, params: null })).at(-1)?.rows[0]?.[0];
}

/**
 * Files copied between two checkpoints, with the log copied last, are what a crash would have left. So
 * the connection is needed only for the log, which is small whatever the size of the database.
 */
async function copyCluster(folder: string, copy: string, inTurn: InTurn): Promise<void> {
  const checkpoint = await inTurn((connection) => lastCheckpoint(connection, 'checkpoint;'));
  await copyTree(folder, copy, WAL);
  await inTurn(async (connection) => {
    if ((await lastCheckpoint(connection)) !== checkpoint) {
      await rm(copy, { recursive: true });
      await copyTree(folder, copy, WAL);
    }
    await copyTree(join(folder, WAL), join(copy, WAL));
  });
}

/** Reads from a second Postgres on a copy of the files, which leaves the only connection to the Tower. */
export async function onCopy<T>(
  folder: string,
  inTurn: InTurn,
  use: (connection: Connection) => Promise<T>,
): Promise<T> {
  const copy = await makeDraft(folder);
  try {
    await copyCluster(folder, copy, inTurn);
    const thread = await startThread(copy, { onNotify() {}, onCrash() {} });
    return await use(thread).finally(thread.close);
  } finally {
    await rm(copy, { recursive: true, force: true });
  }
}
