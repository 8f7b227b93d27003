import { readdir, rm, rmdir } from 'node:fs/promises';
import { join } from 'node:path';
import { type Db, rows } from '@layover/db';
import {
  bodies,
  inbox,
  itineraries,
  runs,
  scheduleTicks,
  spend,
  towers,
  triggerKeys,
} from '@layover/db/schema';
import { and, eq, isNull, lt, ne, or, sql } from 'drizzle-orm';
import type { Tower } from '../context.ts';
import { isAmong } from '../engine/load.ts';
import { timeOfId } from '../ids.ts';
import { runsFolder } from '../runs/folder.ts';

const familiesAtOnce = 200;

/** A trigger's itineraries go together, once all have ended. Work that is held has not ended, however old. */
async function pruneFamilies(tx: Db, factory: string, cutoff: number): Promise<number> {
  const before = new Date(cutoff).toISOString();
  const found = await rows<{ id: string }>(
    tx,
    sql`select id from itineraries root
        where factory = ${factory} and ended_at < ${before}::timestamptz and id = root_id and not exists (
          select from itineraries member
          where member.root_id = root.id and (member.ended_at is null or member.ended_at >= ${before}::timestamptz))
        order by ended_at limit ${familiesAtOnce}::int`,
  );
  const roots = found.map(({ id }) => id);
  if (roots.length === 0) return 0;
  const members = await tx
    .select({ id: itineraries.id })
    .from(itineraries)
    .where(isAmong(itineraries.rootId, roots));
  const ids = members.map(({ id }) => id);
  // A help request may speak for later work too.
  await tx.delete(inbox).where(and(isAmong(inbox.itineraryId, ids), ne(inbox.kind, 'help')));
  await tx.delete(itineraries).where(isAmong(itineraries.id, ids));
  await tx.delete(bodies).where(isAmong(bodies.rootId, roots));
  return roots.length;
}

async function pruneRecords(db: Db, factory: string, cutoff: number, windowStart: number): Promise<void> {
  await db
    .delete(inbox)
    .where(and(or(eq(inbox.factory, factory), isNull(inbox.factory)), lt(inbox.settledAt, cutoff)));
  await db.delete(scheduleTicks).where(and(eq(scheduleTicks.factory, factory), lt(scheduleTicks.at, cutoff)));
  await db.delete(triggerKeys).where(and(eq(triggerKeys.factory, factory), lt(triggerKeys.seenAt, cutoff)));
  await db.delete(spend).where(and(eq(spend.factory, factory), lt(spend.at, Math.min(cutoff, windowStart))));
}

/** Removes this Tower's folders of runs that the database no longer has, whichever Tower pruned them. */
async function pruneRunFolders({ db, dataDir }: Tower, cutoff: number): Promise<void> {
  const root = runsFolder(dataDir);
  for (const shelf of (await readdir(root).catch(() => [])).sort()) {
    const ids = (await readdir(join(root, shelf)).catch(() => [])).filter((name) => name.startsWith('run_'));
    const known = await db
      .select({ id: runs.id, at: runs.createdAt })
      .from(runs)
      .where(isAmong(runs.id, ids));
    const kept = new Set(known.map(({ id }) => id));
    // A folder that is too young to have been pruned is from another database, and not ours to remove.
    const pruned = ids.filter((id) => !kept.has(id) && timeOfId(id) < cutoff);
    for (const id of pruned) await rm(join(root, shelf, id), { recursive: true, force: true });
    if (ids.length > 0 && pruned.length === ids.length) await rmdir(join(root, shelf)).catch(() => {});
    if (known.some(({ at }) => at >= cutoff)) return;
  }
}

/** Prunes history and transcripts past each factory's `retention`. Versions, totals and the audit log stay. */
export async function prune(tower: Tower): Promise<void> {
  const { engine, db, log } = tower;
  const factories = await engine.read((world, now) =>
    [...world.factories.values()]
      .filter(({ versionId }) => versionId !== null)
      .map((factory) => {
        const { retentionMs, reserve } = world.definitionOf(factory);
        return { name: factory.name, cutoff: now - retentionMs, windowStart: now - reserve.windowMs };
      }),
  );
  for (const { name, cutoff, windowStart } of factories) {
    for (let pruned = familiesAtOnce; pruned === familiesAtOnce && !tower.closing.aborted; ) {
      // Under the engine's lock, so that no retry can reopen an itinerary as it goes.
      pruned = await engine.transact(({ tx }) => pruneFamilies(tx, name, cutoff));
      if (pruned > 0) log.info({ factory: name, triggers: pruned }, 'Pruned history past retention');
    }
    await pruneRecords(db, name, cutoff, windowStart);
  }
  // A Tower that was killed, and whose data folder went with it, never takes its own row away.
  await db.delete(towers).where(lt(towers.seenAt, sql`now() - interval '7 days'`));
  if (factories.length > 0) await pruneRunFolders(tower, Math.max(...factories.map(({ cutoff }) => cutoff)));
}
