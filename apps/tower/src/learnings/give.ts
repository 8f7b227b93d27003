import { learningClocks, learnings, runLearnings } from '@layover/db/schema';
import { and, desc, eq, lte } from 'drizzle-orm';
import type { Transaction } from '../engine/engine.ts';
import type { Itinerary, Run } from '../engine/state.ts';
import { chooseForRun, type Learning, type Moment } from './learning.rules.ts';
import { momentFor, ownedBy } from './store.ts';

async function advanceClock({ tx }: Transaction, { factory, agent }: Run, moment: Moment): Promise<void> {
  const runs = moment.runs + 1;
  await tx
    .insert(learningClocks)
    .values({ factory, agent, runs })
    .onConflictDoUpdate({ target: [learningClocks.factory, learningClocks.agent], set: { runs } });
  await tx
    .update(learnings)
    .set({ state: 'lapsed', lapsesAtRun: null, changedAt: moment.now })
    .where(and(ownedBy({ factory, agent }), lte(learnings.lapsesAtRun, runs)));
}

/** Chooses a run's learnings and records them. The engine's lock orders that with every approval and drop. */
export async function giveLearnings(transaction: Transaction, itinerary: Itinerary, run: Run) {
  const { tx } = transaction;
  const moment = await momentFor(transaction, run);
  const { maxPerRun } = moment.settings;
  const newest = (state: Learning['state']) =>
    tx
      .select({ id: learnings.id, text: learnings.text })
      .from(learnings)
      .where(and(ownedBy(run), eq(learnings.state, state)))
      .orderBy(desc(learnings.changedAt), desc(learnings.id))
      .limit(maxPerRun);
  const [permanent, provisional] = await Promise.all([newest('permanent'), newest('provisional')]);
  const given = chooseForRun(permanent, provisional, maxPerRun);
  await tx.insert(runLearnings).values({ runId: run.id, learningIds: given.map(({ id }) => id) });
  // Probes of a model service that is down repeat one attempt, and must not use a learning up.
  const isRepeat = itinerary.runs.some(
    ({ id, task, attempt }) => id !== run.id && task === run.task && attempt === run.attempt,
  );
  if (provisional.length > 0 && !isRepeat) await advanceClock(transaction, run, moment);
  return given.map(({ text }) => text);
}
