import type { Db } from '@layover/db';
import { itineraries } from '@layover/db/schema';
import { and, count, eq, gt, sql } from 'drizzle-orm';
import { pageOf } from '../api/inputs.ts';
import { costView } from '../api/values.ts';
import { sum } from '../money/fuel.rules.ts';
import { weakestSource } from '../money/ledger.rules.ts';
import { notFound } from './find.ts';
import { summaryView } from './view.ts';

/** Every itinerary that came of the same trigger, oldest first, and what they all cost. */
export async function familyOf(
  db: Db,
  { id, cursor, limit }: { id: string; cursor?: string | null; limit: number },
) {
  const [member] = await db
    .select({ rootId: itineraries.rootId })
    .from(itineraries)
    .where(eq(itineraries.id, id));
  if (!member) throw notFound('itinerary', id);
  const related = eq(itineraries.rootId, member.rootId);
  const totals = await db
    .select({
      source: itineraries.costSource,
      count: count(),
      cost: sql<number>`sum(${itineraries.cost})::bigint`,
    })
    .from(itineraries)
    .where(related)
    .groupBy(itineraries.costSource);
  const rows = await db
    .select()
    .from(itineraries)
    .where(and(related, cursor ? gt(itineraries.id, cursor) : undefined))
    .orderBy(itineraries.id)
    .limit(limit + 1);
  return {
    ...pageOf(rows, limit, summaryView),
    count: sum(totals, (total) => total.count),
    cost: costView(
      sum(totals, (total) => total.cost),
      weakestSource(totals.map(({ source }) => source)),
    ),
  };
}
