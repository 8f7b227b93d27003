import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { mkdtemp, open, readdir, readFile, rename, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { DatabaseOpenError } from '../errors.ts';
import { syncFolder } from './sync-folder.js';

/** The major version of the Postgres inside the pinned PGlite. */
const POSTGRES_MAJOR = '19';
const DRAFT_PREFIX = 'draft-';

/** Gives the folder of a whole cluster under `home`, which the caller has locked. */
export async function ensureCluster(home: string): Promise<string> {
  const folder = join(home, 'pgdata');
  await removeDrafts(home);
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

/** A folder beside a cluster, which the next start removes if it is still there. */
export const makeDraft = (folder: string): Promise<string> => mkdtemp(join(dirname(folder), DRAFT_PREFIX));

/** A half-made cluster looks whole to PGlite, so it gets its name only once it is on disk. */
async function createCluster(folder: string): Promise<void> {
  const draft = await makeDraft(folder);
  const script = fileURLToPath(new URL('./pglite-create.js', import.meta.url));
  await promisify(execFile)(process.execPath, [script, draft]).catch(async (cause) => {
    await removeDrafts(dirname(folder));
    throw new DatabaseOpenError(
      `Could not create the database in ${folder}. Make sure that 100 MB of disk and 1 GB of memory are free, and start again.`,
      { cause },
    );
  });
  await syncTree(draft);
  await rename(draft, folder);
  syncFolder(dirname(folder));
  syncFolder(dirname(dirname(folder)));
}

async function removeDrafts(home: string): Promise<void> {
  for (const name of await readdir(home)) {
    // The child of a killed Tower may still be writing to one, which is then left for the next start.
    if (name.startsWith(DRAFT_PREFIX)) await rm(join(home, name), { recursive: true }).catch(() => {});
  }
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
