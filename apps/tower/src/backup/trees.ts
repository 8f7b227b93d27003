import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { join } from 'node:path';
import { type Heading, rowLine } from '@layover/db/backup';
import { itineraries } from '@layover/db/schema';
import { eq } from 'drizzle-orm';
import type { Tower } from '../context.ts';
import { newId } from '../ids.ts';
import { remove } from '../workspaces/files.ts';
import { present } from '../workspaces/git.ts';
import { without, writePack } from '../workspaces/objects.ts';
import { wholePacksOf } from '../workspaces/packs.ts';
import { existing, listRefs } from '../workspaces/refs.ts';
import { branchPrefix } from '../workspaces/source.ts';
import { placeFilesOf, reopenStore, type Store } from '../workspaces/store.ts';

const partBytes = 1024 * 1024;
/** A header and a SHA-256 checksum. With one object, a pack is longer. */
const emptyPackBytes = 44;

export const packHeading: Heading = {
  table: 'tree_packs',
  columns: ['root_id', 'id', 'part', 'commit', 'content'],
};

/** What the restored Tower's repository is taken to have: the origin's branches or, with no origin, the user's. */
async function knownElsewhere({ sourceDir, gitDir }: Store): Promise<string[]> {
  // A repository that has been moved or deleted has nothing, and must not stand in a backup's way.
  const refsIn = (prefix: string) => listRefs(sourceDir, prefix).catch(() => []);
  const origin = await refsIn('refs/remotes/origin');
  const own = (await refsIn('refs/heads')).filter(
    ({ name }) => !name.startsWith(`refs/heads/${branchPrefix}`),
  );
  return existing(gitDir, present((origin.length > 0 ? origin : own).map(({ id }) => id)));
}

async function* packRows(store: Store, rootId: string, commit: string, revisions: string[]) {
  const id = newId('pck');
  const file = join(store.home, 'scratch', id);
  try {
    await writePack(store, file, revisions, ['--missing=allow-any']);
    if ((await stat(file)).size <= emptyPackBytes) return;
    let part = 0;
    for await (const content of createReadStream(file, { highWaterMark: partBytes }))
      yield rowLine([rootId, id, ++part, commit, content]);
    yield rowLine([rootId, id, 0, commit, new Uint8Array()]);
  } finally {
    await remove(file);
  }
}

async function* rowsOf(tower: Tower, store: Store): AsyncGenerator<string> {
  const held = new Map<string, string[]>();
  for (const { name, id } of await listRefs(store.gitDir, 'refs/held')) {
    const [, , rootId = ''] = name.split('/');
    held.set(rootId, [...(held.get(rootId) ?? []), id]);
  }
  const elsewhere = (await knownElsewhere(store)).map((id) => `^${id}`);
  for (const [rootId, commits] of held) {
    // A trigger that came after the snapshot is no part of it.
    if ((await tower.db.$count(itineraries, eq(itineraries.id, rootId))) === 0) continue;
    const packed = (await wholePacksOf(tower, rootId)).map(({ commit }) => commit);
    const unpacked = commits.find((commit) => !packed.includes(commit));
    if (!unpacked) continue;
    const revisions = [...commits, ...elsewhere, ...without(await existing(store.gitDir, packed))];
    yield* packRows(store, rootId, unpacked, revisions);
  }
}

/** The saved trees that only this Tower's git has, as the rows that a Postgres server would have. */
export async function* treeRows(tower: Tower): AsyncGenerator<string> {
  for (const file of await placeFilesOf(tower)) {
    const store = await reopenStore(tower, file);
    if (store) yield* rowsOf(tower, store);
  }
}
