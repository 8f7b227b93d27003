import { type Db, runText } from '@layover/db';
import { reports } from '@layover/db/schema';
import { eq } from 'drizzle-orm';
import type { Transaction } from '../engine/engine.ts';
import type { Run } from '../engine/state.ts';

export type Report = typeof reports.$inferSelect;

/** Looks up stored texts by id. With `length`, only their beginnings are fetched. */
export async function loadTexts(
  db: Db,
  rootId: string,
  ids: string[],
  length = 2 ** 30,
): Promise<(id: string) => string> {
  // Plain text, because every run's start waits for this, and building it took longer than running it.
  const rows = (await runText(
    db,
    'select id, substr(text, 1, $3::int) as text from bodies where root_id = $1 and id = any($2::text[])',
    [rootId, ids, length],
  )) as { id: string; text: string }[];
  const texts = new Map(rows.map(({ id, text }) => [id, text]));
  return (id) => texts.get(id) ?? '';
}

/** For a tool call that stores no row under its own id: keeps that id, and says whether it was new. */
export async function isFirstTry({ turn, tx }: Transaction, run: Run, callId: string): Promise<boolean> {
  const itinerary = turn.world.itinerary(run.itineraryId);
  const id = turn.keep(itinerary, callId);
  return (await loadTexts(tx, itinerary.rootId, [id]))(id) === '';
}

export const loadReports = (db: Db, itineraryId: string): Promise<Report[]> =>
  db.select().from(reports).where(eq(reports.itineraryId, itineraryId)).orderBy(reports.id);
