import { learningClocks, learnings } from '@layover/db/schema';
import { and, desc, eq, gt, lt, ne, or } from 'drizzle-orm';
import { pageOf } from '../api/inputs.ts';
import { iso } from '../api/values.ts';
import type { Tower } from '../context.ts';
import { isAmong } from '../engine/load.ts';
import { chooseFactory } from '../factories/choose.ts';
import type { Learning } from './learning.rules.ts';
import { idsGivenTo } from './store.ts';

export const learningView = ({ words: _, lapsesAtRun, ...learning }: Learning, runs: number) => ({
  ...learning,
  runsLeft: lapsesAtRun === null ? null : lapsesAtRun - runs,
  createdAt: iso(learning.createdAt),
  changedAt: iso(learning.changedAt),
});

interface Query {
  factory?: string;
  agent?: string;
  state?: Learning['state'];
  run?: string;
  cursor?: string | null;
  limit: number;
}

/** A factory's learnings, but for those that lapsed longer ago than `keep_lapsed`. */
const rememberedIn = ({ engine }: Tower, wanted: string | undefined) =>
  engine.read((world, now) => {
    const factory = chooseFactory(world, wanted);
    const since = Math.max(0, now - world.definitionOf(factory).learnings.keepLapsedMs);
    return and(
      eq(learnings.factory, factory.name),
      or(ne(learnings.state, 'lapsed'), gt(learnings.changedAt, since)),
    );
  });

export async function listLearnings(tower: Tower, { factory, agent, state, run, cursor, limit }: Query) {
  const scope = run
    ? isAmong(learnings.id, await idsGivenTo(tower.db, run))
    : await rememberedIn(tower, factory);
  const rows = await tower.db
    .select({ id: learnings.id, learning: learnings, runs: learningClocks.runs })
    .from(learnings)
    .leftJoin(
      learningClocks,
      and(eq(learningClocks.factory, learnings.factory), eq(learningClocks.agent, learnings.agent)),
    )
    .where(
      and(
        scope,
        agent ? eq(learnings.agent, agent) : undefined,
        state && eq(learnings.state, state),
        cursor ? lt(learnings.id, cursor) : undefined,
      ),
    )
    .orderBy(desc(learnings.id))
    .limit(limit + 1);
  return pageOf(rows, limit, ({ learning, runs }) => learningView(learning, runs ?? 0));
}
