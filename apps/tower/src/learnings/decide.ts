import { learnings } from '@layover/db/schema';
import { eq } from 'drizzle-orm';
import { type Actor, audit } from '../accounts/actor.ts';
import type { Transaction } from '../engine/engine.ts';
import { LayoverError } from '../errors.ts';
import { settleAs } from '../inbox/settle.ts';
import { clip } from '../text.ts';
import { applyDecision, type Decision } from './learning.rules.ts';
import { learningView } from './list.ts';
import { inboxKeyOf, momentFor, saveLearning } from './store.ts';

export async function decideLearning(transaction: Transaction, actor: Actor, id: string, decision: Decision) {
  const [found] = await transaction.tx.select().from(learnings).where(eq(learnings.id, id));
  if (!found)
    throw new LayoverError(
      'not_found',
      `There is no learning "${clip(id, 80)}". \`layover learnings\` lists them.`,
    );
  const moment = await momentFor(transaction, found);
  const learning = applyDecision(found, decision, actor.name, moment);
  await saveLearning(transaction, learning);
  await settleAs(transaction, actor, inboxKeyOf(learning));
  audit(transaction.turn, actor, `learning.${decision}`, { factory: learning.factory, subject: id });
  return learningView(learning, moment.runs);
}
