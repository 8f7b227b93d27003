import { join } from 'node:path';
import type { Definition } from '@layover/config';
import { itineraries, runTrees, type TreeState } from '@layover/db/schema';
import { eq } from 'drizzle-orm';
import type { Tower } from '../context.ts';
import { isDatabaseAway } from '../engine/retry.ts';
import { must, type Run } from '../engine/state.ts';
import { LayoverError, messageOf } from '../errors.ts';
import { secretsFor } from '../runs/environment.ts';
import { diffBetween } from './diff.ts';
import { takeObjects } from './objects.ts';
import { obtain } from './packs.ts';
import { type Place, placeOf } from './place.ts';
import { placeBranch, publish, runRef } from './publish.ts';
import { commitOf, isAncestor } from './refs.ts';
import { captureCheckout } from './snapshots.ts';
import { openStore, type Store } from './store.ts';
import { findTree, saveTree, sharedTreeId, type Tree, treeIdFor } from './trees.ts';

/** The branch follows a run that went on under another name, but not one that only looked at something else. */
async function moveBranch(store: Store, tree: Tree, folder: string, { head, branch }: TreeState) {
  if (tree.id === sharedTreeId(store) || !head) return undefined;
  const gitDir = join(folder, '.git');
  const own = branch === tree.branch ? null : await commitOf(gitDir, `refs/heads/${tree.branch}`);
  if (own) await takeObjects(store, gitDir, [own]);
  if (own && !(await isAncestor(store.gitDir, own, head))) return placeBranch(store, tree.branch, own);
  // The run's own ref is a commit on top of its head.
  return placeBranch(store, tree.branch, head, { isPublished: true });
}

async function save(tower: Tower, run: Run, place: Place, secrets: string[]): Promise<void> {
  const [row] = await tower.db
    .select({ entered: runTrees, owner: itineraries })
    .from(runTrees)
    .innerJoin(itineraries, eq(itineraries.id, runTrees.itineraryId))
    .where(eq(runTrees.runId, run.id));
  if (!row || row.entered.after) return;
  if (run.machineId !== tower.supervisor.options.machineId && run.towerId !== tower.id)
    throw new LayoverError('conflict', 'It was on another machine, whose Tower went away.');
  const { kind, folder, before } = row.entered;
  const { rootId } = row.owner;
  const store = await openStore(tower, place);
  await obtain(tower, store, rootId, before);

  const tree = kind === 'tree' ? await findTree(tower, must(treeIdFor(store, row.owner), 'tree')) : undefined;
  const { saved: after, isLatest } = tree
    ? await saveTree(tower, store, tree, { runId: run.id, rootId, folder })
    : { saved: await captureCheckout(tower, store, rootId), isLatest: false };
  const [diff, trouble] = await Promise.all([
    diffBetween(store, before, after, secrets),
    publish(store, [[runRef(run.id), after.commit]])
      .then(() => (tree && isLatest ? moveBranch(store, tree, folder, after) : undefined))
      .catch((error) => `Its work is saved as ${after.commit} in ${store.gitDir} alone: ${messageOf(error)}`),
  ]);
  await tower.db
    .update(runTrees)
    .set({ ...diff, after, trouble, branch: after.branch })
    .where(eq(runTrees.runId, run.id));
}

/**
 * Saves the tree of a read-write run whose processes are gone, before it is settled and the next writer
 * starts. It rejects only while the database is away. Any other failure enters the inbox.
 */
export async function saveRun(tower: Tower, run: Run, definition: Definition, token?: string): Promise<void> {
  if (run.tree === null) return;
  const agent = must(definition.agents.get(run.agent), 'agent');
  try {
    const place = await placeOf(definition, agent);
    const secrets = [...Object.values(secretsFor(agent, tower.env)), ...(token ? [token] : [])];
    if (place) await save(tower, run, place, secrets);
  } catch (error) {
    if (isDatabaseAway(error)) throw error;
    const { id: runId, factory, itineraryId } = run;
    const trouble = `Its tree could not be saved. ${messageOf(error)}`;
    await tower.db.update(runTrees).set({ trouble }).where(eq(runTrees.runId, runId));
    const summary = `The tree of a run of ${run.agent} could not be saved, so it has no diff and later work may lack its changes.`;
    await tower.engine.decide((turn) => {
      const key = `unsaved:${itineraryId}`;
      turn.records.inbox.push({
        raise: { key, kind: 'incident', factory, itineraryId, runId, summary, detail: messageOf(error) },
      });
    });
  }
}
