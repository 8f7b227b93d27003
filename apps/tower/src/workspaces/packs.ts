import { createReadStream } from 'node:fs';
import { appendFile } from 'node:fs/promises';
import { type TreeState, treePacks } from '@layover/db/schema';
import { and, desc, eq } from 'drizzle-orm';
import type { Tower } from '../context.ts';
import { LayoverError } from '../errors.ts';
import { newId } from '../ids.ts';
import { present } from './git.ts';
import { commitsOf, hold, isHeld, readPack, without, writePack } from './objects.ts';
import { existing, hasWhole, listRefs } from './refs.ts';
import { fetchLfsContents, fetchOrigin, sourceRefs, stateAt } from './source.ts';
import { type Store, withScratch } from './store.ts';

const partBytes = 4 * 1024 * 1024;
const packsToBuildOn = 16;

/** A pack's first part is written last, and so marks it as whole. */
export const wholePacksOf = ({ db }: Tower, rootId: string) =>
  db
    .select({ id: treePacks.id, commit: treePacks.commit })
    .from(treePacks)
    .where(and(eq(treePacks.rootId, rootId), eq(treePacks.part, 0)));

async function upload({ db }: Tower, file: string, rootId: string, commit: string): Promise<void> {
  const pack = { rootId, id: newId('pck'), commit };
  let part = 0;
  for await (const content of createReadStream(file, { highWaterMark: partBytes }))
    await db.insert(treePacks).values({ ...pack, part: ++part, content });
  await db.insert(treePacks).values({ ...pack, part: 0, content: new Uint8Array() });
}

/**
 * Keeps a state for as long as its trigger's history. On a Postgres server that includes a pack of what
 * another Tower cannot get from the origin (with no origin, from `base`) or from earlier packs.
 */
export async function retain(tower: Tower, store: Store, rootId: string, state: TreeState, base: TreeState) {
  await hold(store, rootId, commitsOf(state));
  if (tower.databaseKind !== 'server') return;
  const packs = await wholePacksOf(tower, rootId).orderBy(desc(treePacks.id)).limit(packsToBuildOn);
  if (packs[0]?.commit === state.commit) return;
  const origin = (await listRefs(store.sourceDir, 'refs/remotes/origin')).map(({ id }) => id);
  const elsewhere = present(origin.length > 0 ? origin : [base.head]);
  const earlier = present([...packs.map(({ commit }) => commit), ...Object.values(base.nested)]);
  const here = new Set(await existing(store.gitDir, [...elsewhere, ...earlier]));
  const pushed = elsewhere.filter((id) => here.has(id));
  const packed = earlier.filter((id) => here.has(id));
  const revisions = [...commitsOf(state), ...pushed.map((id) => `^${id}`), ...without(packed)];
  await withScratch(store, async (file) => {
    await writePack(store, file, revisions, ['--missing=allow-any']);
    await upload(tower, file, rootId, state.commit);
  });
}

async function download(tower: Tower, store: Store, rootId: string, id: string): Promise<void> {
  await withScratch(store, async (file) => {
    for (let part = 1; ; part++) {
      const [row] = await tower.db
        .select({ content: treePacks.content })
        .from(treePacks)
        .where(and(eq(treePacks.rootId, rootId), eq(treePacks.id, id), eq(treePacks.part, part)));
      if (!row) break;
      await appendFile(file, row.content);
    }
    await readPack(store, file);
  });
}

const isWhole = (store: Store, { commit }: TreeState): Promise<boolean> =>
  hasWhole(store.gitDir, [commit, ...Array.from(store.tips, (id) => `^${id}`)]);

/** Makes sure that the store has a state, which another Tower may have saved. */
export async function obtain(
  tower: Tower,
  store: Store,
  rootId: string,
  state: TreeState,
  signal?: AbortSignal,
) {
  if (await isHeld(store, rootId, state.commit)) return;
  await sourceRefs(store);
  for (const { id } of await wholePacksOf(tower, rootId).orderBy(treePacks.id))
    await download(tower, store, rootId, id);
  const takeSubmodules = () => stateAt(store, state.head, signal).catch(() => {});
  await takeSubmodules();
  if (!(await isWhole(store, state))) {
    await fetchOrigin(store, signal);
    await takeSubmodules();
  }
  if (!(await isWhole(store, state))) {
    throw new LayoverError(
      'conflict',
      `The saved tree ${state.commit} builds on commits that this Tower's repository lacks. Fetch them into ${store.place.checkout ?? store.gitDir}, and reply to this request.`,
    );
  }
  await fetchLfsContents(store, state.commit, signal);
  await hold(store, rootId, await existing(store.gitDir, commitsOf(state)));
}
