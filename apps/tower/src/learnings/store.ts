import type { Db } from '@layover/db';
import { learningClocks, learnings, runLearnings } from '@layover/db/schema';
import { and, eq } from 'drizzle-orm';
import type { Transaction } from '../engine/engine.ts';
import type { Learning, Moment } from './learning.rules.ts';

export type Owner = Pick<Learning, 'factory' | 'agent'>;

export const ownedBy = ({ factory, agent }: Owner) =>
  and(eq(learnings.factory, factory), eq(learnings.agent, agent));

export const inboxKeyOf = ({ id }: Pick<Learning, 'id'>): string => `learning:${id}`;

/** Learnings outlive versions, so their settings always come from the active one. */
export async function momentFor({ tx, turn }: Transaction, { factory, agent }: Owner): Promise<Moment> {
  const [clock] = await tx
    .select()
    .from(learningClocks)
    .where(and(eq(learningClocks.factory, factory), eq(learningClocks.agent, agent)));
  const settings = turn.world.definitionOf(turn.world.factory(factory)).learnings;
  return { settings, now: turn.now, runs: clock?.runs ?? 0 };
}

export async function saveLearning({ tx, turn }: Transaction, learning: Learning): Promise<void> {
  await tx.insert(learnings).values(learning).onConflictDoUpdate({ target: learnings.id, set: learning });
  turn.touchFactory(turn.world.factory(learning.factory));
}

export async function idsGivenTo(db: Db, runId: string): Promise<string[]> {
  const [row] = await db.select().from(runLearnings).where(eq(runLearnings.runId, runId));
  return row?.learningIds ?? [];
}
