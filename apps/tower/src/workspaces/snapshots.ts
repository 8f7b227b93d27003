import type { TreeState } from '@layover/db/schema';
import type { Tower } from '../context.ts';
import { must } from '../engine/state.ts';
import { edgeFor, type Message } from '../routing/send.rules.ts';
import { type Caller, runOf } from '../runs/claim.rules.ts';
import { capture } from './capture.ts';
import { inTurn } from './files.ts';
import { readNote, type Site, siteOf } from './lay-out.ts';
import { retain } from './packs.ts';
import { placeOf } from './place.ts';
import { sourceRefs } from './source.ts';
import { openStore, type Store } from './store.ts';
import { ensureTree, findTree, isCurrent, type Owner, saveTree, treeIdFor } from './trees.ts';

const lent = new Set<string>();

/** Lends a snapshot's folder, unless a run has it. The function returned gives it back. */
export function borrow({ folder }: Site): (() => void) | undefined {
  if (lent.has(folder)) return undefined;
  lent.add(folder);
  return () => lent.delete(folder);
}

/** The lowest that is free, so that the same few are used again and the rest fall idle. */
export function borrowSnapshotSite(store: Store): { site: Site; release(): void } {
  for (let n = 1; ; n++) {
    const site = siteOf(store, 'snapshots', String(n));
    const release = borrow(site);
    if (release) return { site, release };
  }
}

/** An agent with a `work_dir` of its own works there, whatever tree its itinerary has. */
export const ownerFor = (itinerary: Owner, { workDir }: { workDir?: string }): Owner =>
  workDir === undefined ? itinerary : { ...itinerary, treeId: null, ref: null };

/** The user's checkout as it is now. */
export async function captureCheckout(tower: Tower, store: Store, rootId: string): Promise<TreeState> {
  await sourceRefs(store);
  const state = await capture(store, must(store.place.checkout, 'checkout'));
  await retain(tower, store, rootId, state, state);
  return state;
}

/** What an itinerary works on, as it is now. */
export async function presentState(
  tower: Tower,
  store: Store,
  owner: Owner,
  signal: AbortSignal,
): Promise<TreeState> {
  const id = treeIdFor(store, owner);
  if (id === undefined) return captureCheckout(tower, store, owner.rootId);
  const tree = await ensureTree(tower, store, id, owner, signal);
  const site = siteOf(store, 'trees', id);
  const state = await inTurn(site.folder, async () =>
    isCurrent(await readNote(site), tree) ? capture(store, site.folder) : tree.saved,
  );
  await retain(tower, store, owner.rootId, state, tree.base);
  return state;
}

/** The snapshot for a message that is about to be sent, if its receiver is read-only and in a repository. */
export async function snapshotFor(
  tower: Tower,
  caller: Caller,
  message: Message,
): Promise<TreeState | undefined> {
  // A run calls its own Tower, so its claim answers this without the database.
  const local = tower.supervisor.find(caller.runId);
  const receiver = local?.claim.definition.agents.get(message.to);
  if (!local || receiver?.access !== 'read-only') return undefined;
  const { definition, itinerary, run, agent } = local.claim;
  const place = await placeOf(definition, receiver);
  if (!place) return undefined;

  const { spawns } = await tower.engine.read((world) => edgeFor(world, runOf(world, caller), message));
  const owner = ownerFor(itinerary, receiver);
  const startsAfresh = spawns && (owner.treeId ?? message.ref ?? owner.ref) !== null;
  if (startsAfresh) return undefined;
  const store = await openStore(tower, place);
  const id = treeIdFor(store, owner);
  const isItsWriter = agent.access === 'read-write' && agent.workDir === undefined;
  const tree = id !== undefined && isItsWriter ? await findTree(tower, id) : undefined;
  if (!tree) return presentState(tower, store, owner, tower.closing);
  // What a writer has handed on is also what its replacement has to find.
  const { folder } = siteOf(store, 'trees', tree.id);
  return (await saveTree(tower, store, tree, { runId: run.id, rootId: owner.rootId, folder })).saved;
}
