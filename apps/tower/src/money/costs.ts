import { toUsd } from '@layover/config';
import { dailyCosts } from '@layover/db/schema';
import { and, type Column, eq, gte, sql } from 'drizzle-orm';
import { costView } from '../api/values.ts';
import type { Tower } from '../context.ts';
import { chooseFactory } from '../factories/choose.ts';
import { dayOf } from '../time/calendar.ts';
import { sum } from './fuel.rules.ts';

export const costGroupings = ['day', 'agent', 'model', 'pipeline'] as const;

const total = (column: Column) => sql<number>`sum(${column})::bigint`;
const sums = {
  runs: total(dailyCosts.runs),
  estimatedRuns: total(dailyCosts.estimatedRuns),
  unreportedRuns: total(dailyCosts.unreportedRuns),
  cost: total(dailyCosts.cost),
  charged: total(dailyCosts.charged),
  input: total(dailyCosts.inputTokens),
  output: total(dailyCosts.outputTokens),
  cacheRead: total(dailyCosts.cacheReadTokens),
  cacheWrite: total(dailyCosts.cacheWriteTokens),
};

function totalOf(rows: Record<keyof typeof sums, number>[]) {
  const all = (name: keyof typeof sums) => sum(rows, (row) => row[name]);
  const source =
    all('unreportedRuns') > 0 ? 'unreported' : all('estimatedRuns') > 0 ? 'estimated' : 'reported';
  return {
    cost: costView(all('cost'), source),
    chargedUsd: toUsd(all('charged')),
    runs: all('runs'),
    estimatedRuns: all('estimatedRuns'),
    unreportedRuns: all('unreportedRuns'),
    tokens: {
      input: all('input'),
      output: all('output'),
      cacheRead: all('cacheRead'),
      cacheWrite: all('cacheWrite'),
    },
  };
}

/** Settled cost over the last `days` of the factory's own calendar, today among them. */
export async function costReport(
  { engine, db }: Tower,
  query: { factory?: string; by: (typeof costGroupings)[number]; days: number },
) {
  const { factory, today, live } = await engine.read((world, now) => {
    const chosen = chooseFactory(world, query.factory);
    const spending = sum(world.activity(chosen.name).live, (run) => run.charged);
    return { factory: chosen.name, today: dayOf(now, world.definitionOf(chosen).timezone), live: spending };
  });
  const since = dayOf(Date.parse(today) - (query.days - 1) * 86_400_000, 'UTC');
  const key = dailyCosts[query.by];
  const rows = await db
    .select({ key, ...sums })
    .from(dailyCosts)
    .where(and(eq(dailyCosts.factory, factory), gte(dailyCosts.day, since)))
    .groupBy(key)
    .orderBy(query.by === 'day' ? key : sql`${sums.charged} desc, ${key}`);
  return {
    factory,
    by: query.by,
    since,
    today,
    rows: rows.map((row) => ({ key: row.key || null, ...totalOf([row]) })),
    total: totalOf(rows),
    /** Metered for runs that have not ended, and so not in the totals. */
    liveUsd: toUsd(live),
  };
}
