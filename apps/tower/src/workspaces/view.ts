import type { Db } from '@layover/db';
import { runTrees, trees } from '@layover/db/schema';
import { eq, sql } from 'drizzle-orm';
import { getRun } from '../runs/get.ts';
import { cutMarker } from './diff.ts';
import { runRef } from './publish.ts';

/** Where each run of an itinerary worked and how much it changed, by its id. Runs outside a repository have no entry. */
export async function workspacesOf(db: Db, itineraryId: string) {
  const { runId, kind, folder, branch, stat, trouble } = runTrees;
  const rows = await db
    .select({ runId, kind, folder, branch, stat, trouble })
    .from(runTrees)
    .where(eq(runTrees.itineraryId, itineraryId))
    .orderBy(runId);
  return new Map(rows.map(({ runId: id, ...row }) => [id, { ...row, savedRef: row.stat && runRef(id) }]));
}

/** Adds the itinerary's branch, and each run's workspace, to a view of an itinerary. */
export async function withWorkspaces<Run extends { id: string }>(db: Db, view: { id: string; runs: Run[] }) {
  const workspaces = await workspacesOf(db, view.id);
  const [tree] = [...workspaces.values()].some(({ kind }) => kind === 'tree')
    ? await db
        .select({ branch: trees.branch })
        .from(trees)
        .where(sql`${trees.id} = (select tree_id from itineraries where id = ${view.id})`)
    : [];
  return {
    branch: tree?.branch ?? null,
    runs: view.runs.map((run) => ({ ...run, workspace: workspaces.get(run.id) ?? null })),
  };
}

/** Null for a run that is live, read-only or outside a repository, or whose tree could not be saved. */
export async function diffOf(db: Db, runId: string) {
  await getRun(db, runId);
  const [row] = await db.select().from(runTrees).where(eq(runTrees.runId, runId));
  if (!row?.after || !row.stat) return null;
  const patch = row.patch ?? '';
  return {
    from: row.before.commit,
    to: row.after.commit,
    savedRef: runRef(runId),
    stat: row.stat,
    files: row.files ?? [],
    patch,
    isCut: patch.endsWith(cutMarker),
  };
}
