import type { Db } from '@layover/db';
import { bodies, reports } from '@layover/db/schema';
import { and, eq, sql } from 'drizzle-orm';
import { isAmong } from '../engine/load.ts';

export type Report = typeof reports.$inferSelect;

/** Looks up stored texts by id. With `length`, only their beginnings are fetched. */
export async function loadTexts(
  db: Db,
  rootId: string,
  ids: string[],
  length = 2 ** 30,
): Promise<(id: string) => string> {
  const rows = await db
    .select({ id: bodies.id, text: sql<string>`substr(${bodies.text}, 1, ${length}::int)` })
    .from(bodies)
    .where(and(eq(bodies.rootId, rootId), isAmong(bodies.id, ids)));
  const texts = new Map(rows.map(({ id, text }) => [id, text]));
  return (id) => texts.get(id) ?? '';
}

export const loadReports = (db: Db, itineraryId: string): Promise<Report[]> =>
  db.select().from(reports).where(eq(reports.itineraryId, itineraryId)).orderBy(reports.id);
