import type { Handlers, tools } from '@layover/mcp';
import type { Transaction } from '../engine/engine.ts';
import type { Concern, Run } from '../engine/state.ts';
import { LayoverError } from '../errors.ts';
import type { RunCaller } from '../mcp/work-tools.ts';
import { runOf } from '../runs/claim.rules.ts';
import { counted } from '../text.ts';
import { searchLearnings } from './candidates.ts';
import { screen } from './filter.ts';
import { judgeProposal, type Learning, type Proposal } from './learning.rules.ts';
import { idsGivenTo, inboxKeyOf, momentFor, saveLearning } from './store.ts';
import { meaningfulWords } from './words.ts';

const requestFor = (run: Run, learning: Learning, like: Learning | undefined): Concern => ({
  key: inboxKeyOf(learning),
  kind: 'learning',
  factory: run.factory,
  runId: run.id,
  subject: learning.id,
  category: learning.impact,
  summary: `${run.agent} proposes to learn: "${learning.text}"`,
  detail: like
    ? `It resembles ${like.id}, which is ${like.state}: "${like.text}"`
    : 'Its impact is high, so no run is given it until a person approves.',
});

async function propose(
  transaction: Transaction,
  run: Run,
  proposal: Proposal,
  known: Learning[],
): Promise<string> {
  const [given, moment] = await Promise.all([
    idsGivenTo(transaction.tx, run.id),
    momentFor(transaction, run),
  ]);
  const verdict = judgeProposal(proposal, known, given, moment);
  if ('learning' in verdict) await saveLearning(transaction, verdict.learning);
  const applies = `It applies to your next ${counted(moment.settings.provisionalRuns, 'run')}.`;
  switch (verdict.outcome) {
    case 'dropped':
      throw new LayoverError('conflict', 'A person has dropped this learning. Do not propose it again.');
    case 'waiting':
      return "This learning is already waiting for a person's approval.";
    case 'echo':
      return 'You have this learning already. Nothing has changed.';
    case 'held':
      transaction.turn.records.inbox.push({ raise: requestFor(run, verdict.learning, verdict.like) });
      return "This learning waits for a person's approval. Go on with your work.";
    case 'rediscovered':
      return `Rediscovered. ${verdict.learning.state === 'permanent' ? 'It is now permanent.' : applies}`;
    case 'new':
      return `Learned. ${applies}`;
  }
}

export const learningTools = {
  async layover_learn(caller, { text: written, impact = 'low' }) {
    const { db, engine, now } = caller.tower;
    const { factory, agent, maxChars } = await engine.read((world) => {
      const { factory, agent } = runOf(world, caller);
      return { factory, agent, ...world.definitionOf(world.factory(factory)).learnings };
    });
    const text = screen(written, maxChars);
    const words = meaningfulWords(text);
    if (words.length === 0)
      throw new LayoverError('invalid', 'This says nothing. Give the lesson in a sentence or two.');
    const candidatesIn = await searchLearnings(db, { factory, agent, words }, now());
    return engine.transact(async (transaction) => {
      const run = runOf(transaction.turn.world, caller);
      const id = transaction.turn.id('lrn');
      const proposal = { id, factory, agent, runId: run.id, text, words, impact };
      return propose(transaction, run, proposal, await candidatesIn(transaction.tx));
    });
  },
} satisfies Partial<Handlers<typeof tools, RunCaller>>;
