import type { Db } from '@layover/db';
import { itineraries } from '@layover/db/schema';
import { and, desc, eq, ilike, or, type SQL, sql } from 'drizzle-orm';
import { trigramsOf } from './trigrams.ts';

/** How many pages' worth of itineraries are read in order before the index is asked. */
const pagesToSkim = 4;

/** The newest itineraries that pass `filter`, and have `search` in their title or as their id. */
export async function newestItineraries(db: Db, filter: SQL | undefined, limit: number, search?: string) {
  const { id, title } = itineraries;
  const newest = (...conditions: (SQL | undefined)[]) =>
    db
      .select()
      .from(itineraries)
      .where(and(filter, ...conditions))
      .orderBy(desc(id))
      .limit(limit);
  if (!search) return newest();
  const matches = or(eq(id, search), ilike(title, `%${search.replace(/[\\%_]/g, '\\$&')}%`));
  const trigrams = trigramsOf(search);
  if (trigrams.length === 0) return newest(matches);

  // The index would give a common word's every match, where the newest few itineraries fill the page.
  const skimmed = db
    .select({ id })
    .from(itineraries)
    .where(filter)
    .orderBy(desc(id))
    .limit(limit * pagesToSkim);
  const recent = await newest(matches, sql`${id} >= (select min(id) from ${skimmed} skimmed)`);
  if (recent.length === limit) return recent;
  const candidates = sql`select itinerary_id from title_trigrams where trigrams @> ${sql.param(trigrams)}::text[]`;
  return newest(matches, sql`${id} = any(array(${candidates}) || ${search}::text)`);
}
