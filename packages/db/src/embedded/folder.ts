import { existsSync } from 'node:fs';
import { open, readdir, readFile, rename, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { DatabaseOpenError } from '../errors.ts';
import { syncFolder } from './sync-folder.js';
import { startThread } from './thread.ts';

/** The major version of the Postgres inside the pinned PGlite. */
const POSTGRES_MAJOR = '19';

/** Gives the folder of a whole cluster under `home`, which the caller has locked. */
export async function ensureCluster(home: string): Promise<string> {
  const folder = join(home, 'pgdata');
  if (!existsSync(folder)) await createCluster(folder);
  // Without this file PGlite would create a new cluster over the old one.
  const major = (await readFile(join(folder, 'PG_VERSION'), 'utf8')).trim();
  if (major !== POSTGRES_MAJOR) {
    throw new DatabaseOpenError(
      `The database in ${folder} was written by Postgres ${major}, and this Layover embeds Postgres ${POSTGRES_MAJOR}. Make a backup with the Layover that wrote it, and restore that into a new data folder.`,
    );
  }
  return folder;
}

/** A half-made cluster looks whole to PGlite, so it gets its name only once it is on disk. */
async function createCluster(folder: string): Promise<void> {
  const draft = `${folder}.new`;
  await rm(draft, { recursive: true, force: true });
  await (await startThread(draft)).close();
  await syncTree(draft);
  await rename(draft, folder);
  syncFolder(dirname(folder));
  syncFolder(dirname(dirname(folder)));
}

async function syncTree(folder: string): Promise<void> {
  for (const entry of await readdir(folder, { withFileTypes: true })) {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) await syncTree(path);
    else {
      const file = await open(path, 'r+');
      await file.sync().finally(() => file.close());
    }
  }
  syncFolder(folder);
}
