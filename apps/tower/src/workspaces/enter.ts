import { existsSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { runTrees, type TreeState } from '@layover/db/schema';
import type { Tower } from '../context.ts';
import { LayoverError } from '../errors.ts';
import type { RunProcess } from '../processes/index.ts';
import type { Claim } from '../runs/prepare.ts';
import { capture } from './capture.ts';
import { indexPath, layOut, type Site } from './lay-out.ts';
import { lfsPaths, pointersAmong } from './lfs.ts';
import { obtain, retain } from './packs.ts';
import { placeOf } from './place.ts';
import { placeBranch } from './publish.ts';
import { prepareSite } from './setup.ts';
import { borrowSnapshotSite, captureCheckout, ownerFor, presentState } from './snapshots.ts';
import { entriesOf, gitOn, openStore, type Store } from './store.ts';
import { ensureTree, openTree, sharedTreeId, treeIdFor } from './trees.ts';

/** Where a run works. */
export interface Workspace {
  cwd: string;
  /** For the payload. Unset outside a repository. */
  description?: string;
  /** The folders that it needs, of those that are the Tower's. */
  reads: string[];
  writes: string[];
}

export interface Entry {
  mask(text: string): string;
  /** Aborts when the run is told to stop. */
  signal: AbortSignal;
  startSetup(command: string[], workspace: Workspace): Promise<RunProcess>;
  /** Takes what is to be done once the run's processes are gone. */
  defer(release: () => void): void;
}

interface Entered {
  kind: (typeof runTrees.$inferSelect)['kind'];
  folder: string;
  before: TreeState;
  description: string;
  /** What is wrong with the tree, for the agent and for people. */
  trouble?: string;
}

function workspaceAt({ gitDir, place }: Store, folder: string): Workspace {
  const cwd = join(folder, place.subfolder);
  return folder === place.checkout
    ? { cwd, reads: [], writes: [] }
    : { cwd, reads: [join(gitDir, 'objects')], writes: [folder] };
}

async function makeReady(site: Site, kind: 'tree' | 'snapshot', claim: Claim, entry: Entry): Promise<void> {
  const workspace = workspaceAt(site.store, site.folder);
  await mkdir(workspace.cwd, { recursive: true });
  if (claim.agent.workDir !== undefined) return;
  const start = (command: string[]) => entry.startSetup(command, workspace);
  await prepareSite(site, kind, { ...entry, workspace: claim.definition.workspace, start });
}

async function troubleIn(site: Site): Promise<string | undefined> {
  const { store, folder } = site;
  const listed = await gitOn(store, folder, indexPath(site))(['ls-files', '-z', '--', lfsPaths]);
  return pointersAmong(store, folder, entriesOf(listed));
}

async function enterAsReader(tower: Tower, store: Store, claim: Claim, entry: Entry): Promise<Entered> {
  const { itinerary, run, agent } = claim;
  const { rootId } = itinerary;
  const sent = itinerary.flights.findLast(({ task, snapshot }) => task === run.task && snapshot)?.snapshot;
  if (sent) await obtain(tower, store, rootId, sent, entry.signal);
  const before = sent ?? (await presentState(tower, store, ownerFor(itinerary, agent), entry.signal));
  const { site, release } = borrowSnapshotSite(store);
  entry.defer(release);
  await layOut(site, before, { rootId, usedAt: tower.now() });
  await makeReady(site, 'snapshot', claim, entry);
  const moment = sent ? 'your message was sent' : 'you started';
  const description = `It is your own snapshot of the repository as it was when ${moment}, uncommitted changes included. You may build and test in it. Nothing that you change there is kept or seen by others.`;
  return { kind: 'snapshot', folder: site.folder, before, description, trouble: await troubleIn(site) };
}

async function enterAsWriter(tower: Tower, store: Store, claim: Claim, entry: Entry): Promise<Entered> {
  const owner = ownerFor(claim.itinerary, claim.agent);
  if (owner.treeId === null && owner.ref !== null) {
    throw new LayoverError(
      'invalid',
      'Its work is to start from a ref, and a shared tree is never switched to one. Set workspace = "per-itinerary" on the pipeline, or trigger it without a ref.',
    );
  }
  const id = treeIdFor(store, owner);
  if (id === undefined) {
    const before = await captureCheckout(tower, store, owner.rootId);
    const description =
      'It is a checkout that people and other agents use too. Leave alone any changes that are not yours.';
    return { kind: 'checkout', folder: store.place.checkout as string, before, description };
  }
  const tree = await ensureTree(tower, store, id, owner, entry.signal);
  const site = await openTree(tower, store, tree);
  const isShared = id === sharedTreeId(store);
  if (!isShared && tree.saved.head && tree.saved.branch === tree.branch)
    await placeBranch(store, tree.branch, tree.saved.head);
  await makeReady(site, 'tree', claim, entry);
  const before = await capture(store, site.folder);
  await retain(tower, store, owner.rootId, before, tree.base);
  const whose = isShared
    ? 'a clone that the agents of this factory share'
    : 'the git working tree of this piece of work';
  const description = `It is ${whose}, and its branch is ${tree.branch}. Commit there what you want on that branch. Uncommitted changes stay for the next agent.`;
  return { kind: 'tree', folder: site.folder, before, description, trouble: await troubleIn(site) };
}

/** Makes ready the folder that a run works in. Outside a repository that takes no git and no query. */
export async function enterWorkspace(tower: Tower, claim: Claim, entry: Entry): Promise<Workspace> {
  const { definition, agent, itinerary, run } = claim;
  const place = await placeOf(definition, agent);
  if (!place) {
    const cwd = agent.workDir ?? definition.workDir;
    const { treeId, ref } = ownerFor(itinerary, agent);
    if (treeId !== null || ref !== null) {
      throw new LayoverError(
        'invalid',
        `${treeId === null ? 'A ref' : '"per-itinerary"'} needs a git repository, and ${cwd} is neither one nor a folder with files that one tracks. Commit its files, or point work_dir at a repository.`,
      );
    }
    if (!existsSync(cwd)) await mkdir(cwd, { recursive: true });
    return { cwd, reads: [], writes: [] };
  }
  const store = await openStore(tower, place);
  const enter = agent.access === 'read-only' ? enterAsReader : enterAsWriter;
  const { description, ...entered } = await enter(tower, store, claim, entry);
  await tower.db
    .insert(runTrees)
    .values({ ...entered, runId: run.id, itineraryId: itinerary.id, branch: entered.before.branch });
  const { trouble: summary } = entered;
  if (summary) {
    const { factory, id: runId } = run;
    await tower.engine.decide((turn) => {
      turn.records.inbox.push({
        raise: { key: `lfs:${factory}`, kind: 'incident', factory, runId, summary },
      });
    });
  }
  const workspace = workspaceAt(store, entered.folder);
  const said = [`You are working in ${workspace.cwd}.`, description, entered.trouble];
  return { ...workspace, description: said.filter(Boolean).join(' ') };
}
