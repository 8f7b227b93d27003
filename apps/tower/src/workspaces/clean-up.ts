import { dirname, join } from 'node:path';
import { itineraries, runs } from '@layover/db/schema';
import { and, eq } from 'drizzle-orm';
import type { Tower } from '../context.ts';
import { isAmong } from '../engine/load.ts';
import { messageOf } from '../errors.ts';
import { timeOfId } from '../ids.ts';
import { inTurn, namesIn } from './files.ts';
import { git } from './git.ts';
import { readNote, removeSite, type Site, siteOf } from './lay-out.ts';
import { dropUnusedBranch, placedRef } from './publish.ts';
import { listRefs, setRefs } from './refs.ts';
import { rescue } from './rescue.ts';
import { borrow } from './snapshots.ts';
import { branchPrefix, sourceRefs } from './source.ts';
import { placeFilesOf, reopenStore, type Store } from './store.ts';
import { findTree, sharedTreeId } from './trees.ts';

export const cleanUpEveryMs = 10 * 60_000;

const sitesOf = async (store: Store, kind: 'trees' | 'snapshots'): Promise<Site[]> =>
  (await namesIn(join(store.home, kind))).map((name) => siteOf(store, kind, name));

async function removeIfExpired(tower: Tower, site: Site, cutoff: number): Promise<void> {
  const note = await readNote(site);
  // With no note, it was never finished or is half removed, and no run has been in it since.
  if (!note) return removeSite(site);
  const users = await tower.db
    .select({ endedAt: itineraries.endedAt })
    .from(itineraries)
    .where(and(eq(itineraries.rootId, note.rootId), eq(itineraries.treeId, site.name)));
  const isExpired = users.every(({ endedAt }) => endedAt !== null && endedAt <= cutoff);
  if (!isExpired || (users.length === 0 && note.usedAt > cutoff)) return;
  const tree = await findTree(tower, site.name);
  const kept = await rescue(site, note, tree?.base);
  await removeSite(site);
  if (tree) await dropUnusedBranch(site.store, tree.branch, tree.base.head);
  tower.log.info({ tree: site.name, kept }, 'Removed a tree');
}

async function removeIfIdle(site: Site, cutoff: number): Promise<void> {
  const isIdle = async () => ((await readNote(site))?.usedAt ?? cutoff) <= cutoff;
  const release = (await isIdle()) && borrow(site);
  if (release) await removeSite(site).finally(release);
}

/** Drops refs that are named for a run or a trigger which the database has pruned. */
async function dropRefs(
  tower: Tower,
  gitDir: string,
  prefix: string,
  table: typeof runs | typeof itineraries,
  cutoff: number,
) {
  const ownerOf = (name: string) => name.slice(prefix.length).split('/')[0] as string;
  const old = (await listRefs(gitDir, prefix)).filter(({ name }) => timeOfId(ownerOf(name)) < cutoff);
  if (old.length === 0) return 0;
  const owners = old.map(({ name }) => ownerOf(name));
  const known = new Set(
    (await tower.db.select({ id: table.id }).from(table).where(isAmong(table.id, owners))).map(
      ({ id }) => id,
    ),
  );
  const gone = old.filter(({ name }) => !known.has(ownerOf(name)));
  await setRefs(
    gitDir,
    gone.map(({ name }) => [name, null]),
  );
  return gone.length;
}

/** Frees the objects that nothing needs any more. One that a tree may have come to borrow gets two weeks. */
async function compact(store: Store, thoroughly: boolean): Promise<void> {
  const sites = [...(await sitesOf(store, 'trees')), ...(await sitesOf(store, 'snapshots'))];
  const given = (await Promise.all(sites.map(readNote))).flatMap((note) => note?.given ?? []);
  const tips = [...store.tips];
  const needed = new Set([...given, ...(await sourceRefs(store)).map(({ id }) => id)]);
  const stale = tips.filter((id) => !needed.has(id));
  for (const id of stale) store.tips.delete(id);
  await setRefs(
    store.gitDir,
    stale.map((id) => [`refs/source/${id}`, null]),
  );
  store.recent.clear();
  store.commits.clear();
  store.held.clear();
  const flags = thoroughly && sites.length === 0 ? ['--prune=1.hour.ago'] : ['--auto'];
  await git(store.gitDir, ['gc', '--quiet', ...flags], { settings: [['gc.cruftPacks', 'true']] });
}

async function cleanStore(tower: Tower, store: Store): Promise<void> {
  const { factory } = store.place;
  const cutoffs = await tower.engine.read((world, now) => {
    const found = world.factories.get(factory);
    const definition = found?.versionId ? world.definitionOf(found) : undefined;
    return definition && { trees: now - definition.workspace.keepMs, refs: now - definition.retentionMs };
  });
  if (!cutoffs) return;
  for (const site of await sitesOf(store, 'trees')) {
    if (site.name === sharedTreeId(store) || tower.closing.aborted) continue;
    await inTurn(site.folder, () => removeIfExpired(tower, site, cutoffs.trees)).catch((error) =>
      tower.engine.decide((turn) => {
        const summary = `The tree ${site.folder} has expired, and stays because its changes could not be saved. Take what you need from it, and delete it.`;
        turn.records.inbox.push({
          raise: { key: `tree:${site.name}`, kind: 'incident', factory, summary, detail: messageOf(error) },
        });
      }),
    );
  }
  for (const site of await sitesOf(store, 'snapshots')) await removeIfIdle(site, cutoffs.trees);
  await dropRefs(tower, store.sourceDir, 'refs/layover/runs/', runs, cutoffs.refs);
  await dropRefs(tower, store.sourceDir, placedRef(branchPrefix), itineraries, cutoffs.refs);
  const dropped = await dropRefs(tower, store.gitDir, 'refs/held/', itineraries, cutoffs.refs);
  if (!tower.closing.aborted) await compact(store, dropped > 0);
}

/** Removes this Tower's trees and snapshots that are past `keep`, and refs that are past `retention`. Never rejects. */
export async function cleanUp(tower: Tower): Promise<void> {
  for (const file of await placeFilesOf(tower)) {
    try {
      const store = await reopenStore(tower, file);
      if (store) await inTurn(`${store.home} clean-up`, () => cleanStore(tower, store));
    } catch (err) {
      tower.log.warn({ err, folder: dirname(file) }, 'Workspaces could not be cleaned up');
    }
  }
}
