import { basename } from 'node:path';
import { runs, type TreeState, trees } from '@layover/db/schema';
import { and, eq, exists } from 'drizzle-orm';
import type { Tower } from '../context.ts';
import type { ItineraryRow } from '../engine/state.ts';
import { capture } from './capture.ts';
import { inTurn } from './files.ts';
import { layOut, type Note, readNote, type Site, siteOf, writeNote } from './lay-out.ts';
import { stateOf } from './objects.ts';
import { obtain, retain } from './packs.ts';
import { gitDirsOf } from './place.ts';
import { isAncestor } from './refs.ts';
import { rescue } from './rescue.ts';
import { branchPrefix, startingState, stateAt } from './source.ts';
import type { Store } from './store.ts';

export type Tree = typeof trees.$inferSelect;
export type Owner = Pick<ItineraryRow, 'id' | 'rootId' | 'treeId' | 'ref'>;

/** The one tree of a cloned repository that itineraries without their own share. */
export const sharedTreeId = ({ home }: Store): string => `shared-${basename(home)}`;

/** The tree that an itinerary works on, unless that is the user's checkout. A ref gives readers one to start from. */
export function treeIdFor(store: Store, { id, treeId, ref }: Owner): string | undefined {
  return treeId ?? (ref === null ? undefined : id) ?? (store.place.url ? sharedTreeId(store) : undefined);
}

export const findTree = async ({ db }: Tower, id: string): Promise<Tree | undefined> =>
  (await db.select().from(trees).where(eq(trees.id, id)))[0];

async function begin(
  tower: Tower,
  store: Store,
  id: string,
  { rootId }: Owner,
  start: TreeState,
): Promise<Tree> {
  const branch = (id === sharedTreeId(store) && store.place.url && store.place.branch) || branchPrefix + id;
  const base = { ...start, branch };
  await retain(tower, store, rootId, base, base);
  return { id, rootId, branch, base, saved: base };
}

/** A shared clone follows its branch, as long as it holds nothing that the branch lacks. */
async function catchUp(
  tower: Tower,
  store: Store,
  tree: Tree,
  owner: Owner,
  signal: AbortSignal,
): Promise<Tree> {
  const start = await startingState(store, null, signal);
  const { head, files } = tree.saved;
  const isBehind =
    head && start.head && head !== start.head && (await isAncestor(store.gitDir, head, start.head));
  if (!isBehind || files !== (await stateAt(store, head, signal)).files) return tree;
  const next = await begin(tower, store, tree.id, owner, start);
  await tower.db
    .update(trees)
    .set(next)
    .where(and(eq(trees.id, tree.id), eq(trees.saved, tree.saved)));
  return next;
}

/** A tree's record, made on first use, with its saved state in this Tower's store. */
export function ensureTree(
  tower: Tower,
  store: Store,
  id: string,
  owner: Owner,
  signal: AbortSignal,
): Promise<Tree> {
  return inTurn(`${store.home} ${id}`, async () => {
    let tree = await findTree(tower, id);
    const isNew = !tree;
    while (!tree) {
      const begun = await begin(tower, store, id, owner, await startingState(store, owner.ref, signal));
      await tower.db.insert(trees).values(begun).onConflictDoNothing();
      tree = await findTree(tower, id);
    }
    await obtain(tower, store, tree.rootId, tree.saved, signal);
    const mayBeBehind = !isNew && id === sharedTreeId(store) && tree.rootId !== owner.rootId;
    return mayBeBehind ? catchUp(tower, store, tree, owner, signal) : tree;
  });
}

/** Whether this Tower's folder is the tree, and not a copy that another Tower's work has left behind. */
export const isCurrent = (note: Note | undefined, tree: Tree): note is Note =>
  note?.state.commit === tree.saved.commit;

/** This Tower's folder for a tree, laid out from the saved state if it is missing or behind. */
export function openTree(tower: Tower, store: Store, tree: Tree): Promise<Site> {
  const site = siteOf(store, 'trees', tree.id);
  return inTurn(site.folder, async () => {
    const note = await readNote(site);
    if (isCurrent(note, tree) && gitDirsOf(site.folder)) return site;
    const kept = note ? await rescue(site, note, tree.base) : [];
    if (kept.length > 0) tower.log.info({ tree: tree.id, kept }, 'Kept what only an outdated tree held');
    await layOut(site, tree.saved, { rootId: tree.rootId, usedAt: tower.now() });
    return site;
  });
}

/** Saves what a live writer has in `folder` as its tree's latest state. One that was taken over no longer speaks for the tree. */
export function saveTree(
  tower: Tower,
  store: Store,
  tree: Tree,
  writer: { runId: string; rootId: string; folder: string },
) {
  const { db } = tower;
  const { runId, rootId, folder } = writer;
  const site = siteOf(store, 'trees', tree.id);
  return inTurn(site.folder, async () => {
    const found = await capture(store, folder);
    // A run that has wrecked its git directory has changed files, not history.
    const last = (await findTree(tower, tree.id))?.saved ?? tree.saved;
    const saved = gitDirsOf(folder) ? found : await stateOf(store, { ...last, files: found.files });
    await retain(tower, store, rootId, saved, tree.base);
    const isLive = exists(
      db
        .select()
        .from(runs)
        .where(and(eq(runs.id, runId), eq(runs.status, 'running'))),
    );
    const updated = await db
      .update(trees)
      .set({ saved, rootId })
      .where(and(eq(trees.id, tree.id), isLive))
      .returning({ id: trees.id });
    const note = folder === site.folder ? await readNote(site) : undefined;
    const isLatest = updated.length > 0;
    if (note && isLatest) await writeNote(site, { ...note, state: saved, usedAt: tower.now() });
    return { saved, isLatest };
  });
}
