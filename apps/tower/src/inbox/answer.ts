import { inbox, tasks } from '@layover/db/schema';
import { desc, eq, inArray } from 'drizzle-orm';
import { type Actor, audit } from '../accounts/actor.ts';
import type { Tower } from '../context.ts';
import type { Transaction } from '../engine/engine.ts';
import { type InboxItem, must, type Task, taskAt } from '../engine/state.ts';
import { LayoverError } from '../errors.ts';
import { findFlight, findRun } from '../itineraries/find.ts';
import { decideLearning } from '../learnings/decide.ts';
import { steer } from '../recovery/intervene.rules.ts';
import { probeNow } from '../recovery/pauses.rules.ts';
import { approveFlight, rejectFlight } from '../routing/approval.rules.ts';
import { clip, timeOf } from '../text.ts';
import { approveProposal, markReviewed, rejectProposal } from '../versions/review.ts';
import { abandon, answerHelp } from './help.rules.ts';

export type Answer =
  | { verb: 'approve'; body?: string; acknowledge?: boolean }
  | { verb: 'reject'; reason?: string }
  | { verb: 'reply'; text: string }
  | { verb: 'resolve' };

type Handler = (transaction: Transaction, item: InboxItem, actor: Actor, answer: Answer) => Promise<void>;

function unfit(item: InboxItem, { verb }: Answer, fitting: string): LayoverError {
  return new LayoverError(
    'invalid',
    `\`${verb}\` does not apply to ${item.id}, whose kind is ${item.kind}. ${fitting}`,
  );
}

async function tasksAwaiting({ tx, load }: Transaction, key: string): Promise<Task[]> {
  const found = await tx.select({ id: tasks.itineraryId }).from(tasks).where(eq(tasks.helpKey, key));
  const itineraries = await load([...new Set(found.map(({ id }) => id))]);
  return itineraries.flatMap((itinerary) => itinerary.tasks.filter(({ helpKey }) => helpKey === key));
}

const help: Handler = async (transaction, item, actor, answer) => {
  if (answer.verb !== 'reply' && answer.verb !== 'resolve')
    throw unfit(item, answer, 'Reply to it, or resolve it.');
  const { turn } = transaction;
  if (item.key.startsWith('refused:')) {
    probeNow(turn, turn.world.factory(must(item.factory, 'factory')), must(item.subject, 'runner'));
  }
  for (const task of await tasksAwaiting(transaction, item.key)) {
    if (answer.verb === 'resolve') abandon(turn, task);
    else answerHelp(turn, task, { by: actor.name, question: item.summary, text: answer.text });
  }
};

const approval: Handler = async (transaction, item, actor, answer) => {
  const flight = await findFlight(transaction, must(item.subject, 'flight'));
  if (answer.verb === 'approve') approveFlight(transaction.turn, flight, actor.name, answer.body);
  else if (answer.verb === 'reject') rejectFlight(transaction.turn, flight, actor.name, answer.reason);
  else throw unfit(item, answer, 'Approve it or reject it.');
};

const learning: Handler = async (transaction, item, actor, answer) => {
  if (answer.verb !== 'approve' && answer.verb !== 'reject')
    throw unfit(item, answer, 'Approve it or reject it.');
  const decision = answer.verb === 'approve' ? 'approve' : 'drop';
  await decideLearning(transaction, actor, must(item.subject, 'learning'), decision);
};

const version: Handler = async (transaction, item, actor, answer) => {
  const id = must(item.subject, 'version');
  if (item.category === 'unreviewed') {
    if (answer.verb === 'approve' || answer.verb === 'resolve') await markReviewed(transaction, actor, id);
    else throw unfit(item, answer, 'Approve it to mark it reviewed, or roll back with `layover activate`.');
  } else if (answer.verb === 'approve') await approveProposal(transaction, actor, id, answer.acknowledge);
  else if (answer.verb === 'reject') await rejectProposal(transaction, actor, id);
  else throw unfit(item, answer, 'An admin has to approve it or reject it.');
};

const dismissible: Handler = async (_transaction, item, _actor, answer) => {
  if (answer.verb !== 'resolve')
    throw unfit(item, answer, `${item.detail ?? ''} Or resolve it, to dismiss it.`.trim());
};

/** A reply runs the work again with that instruction. Resolving lets it go. */
const endedRun: Handler = async (transaction, item, actor, answer) => {
  if (item.runId === null || answer.verb === 'approve' || answer.verb === 'reject') {
    return dismissible(transaction, item, actor, answer);
  }
  const { turn } = transaction;
  const run = await findRun(transaction, item.runId);
  if (answer.verb === 'reply') steer(turn, run, actor.name, answer.text);
  else abandon(turn, taskAt(turn.world.itinerary(run.itineraryId), run.task));
};

const handlers: Partial<Record<InboxItem['kind'], Handler>> = {
  help,
  approval,
  learning,
  version,
  failed: endedRun,
  interrupted: endedRun,
};

async function findOpenItem({ tx }: Transaction, id: string): Promise<InboxItem> {
  const [item] = await tx
    .select()
    .from(inbox)
    .where(
      id.startsWith('inb_') ? eq(inbox.id, id) : inArray(inbox.key, [`approval:${id}`, `learning:${id}`]),
    )
    .orderBy(desc(inbox.id))
    .limit(1);
  if (!item)
    throw new LayoverError(
      'not_found',
      `The inbox has no item "${clip(id, 80)}". \`layover inbox\` lists them.`,
    );
  if (item.settledAt === null) return item;
  const how = item.settledBy ? `${item.settledBy} settled it` : 'Its cause went away';
  throw new LayoverError('conflict', `${item.id} is no longer open. ${how} at ${timeOf(item.settledAt)}.`);
}

/** Settles an inbox item, named by its own id or its flight's or learning's. If two people do at once, the second is told. */
export const answerItem = ({ engine }: Tower, actor: Actor, id: string, answer: Answer) =>
  engine.transact(async (transaction) => {
    const { turn, tx } = transaction;
    const item = await findOpenItem(transaction, id);
    if (answer.verb === 'approve' && answer.body !== undefined && item.kind !== 'approval')
      throw new LayoverError('invalid', 'Only a flight can be edited as it is approved. Leave the body out.');
    await (handlers[item.kind] ?? dismissible)(transaction, item, actor, answer);
    const reply = answer.verb === 'reply' ? answer.text : null;
    await tx
      .update(inbox)
      .set({ settledAt: turn.now, settledBy: actor.name, reply })
      .where(eq(inbox.id, item.id));
    audit(turn, actor, `inbox.${answer.verb}`, {
      factory: item.factory,
      subject: item.id,
      detail: { kind: item.kind },
    });
    return { id: item.id, kind: item.kind, itineraryId: item.itineraryId };
  });
