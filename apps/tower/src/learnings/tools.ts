import { learnings } from '@layover/db/schema';
import type { Handlers, tools } from '@layover/mcp';
import { and, arrayContained, arrayContains, inArray, or } from 'drizzle-orm';
import type { Transaction } from '../engine/engine.ts';
import type { Concern, Run } from '../engine/state.ts';
import { LayoverError } from '../errors.ts';
import type { RunCaller } from '../mcp/work-tools.ts';
import { runOf } from '../runs/claim.rules.ts';
import { counted } from '../text.ts';
import { screen } from './filter.ts';
import { judgeProposal, type Learning, type Proposal } from './learning.rules.ts';
import { idsGivenTo, inboxKeyOf, momentFor, ownedBy, saveLearning } from './store.ts';
import { meaningfulWords } from './words.ts';

/** Every learning that could be the same as this one, and all that are a person's to decide. */
const candidatesFor = ({ tx }: Transaction, proposal: Proposal) =>
  tx
    .select()
    .from(learnings)
    .where(
      and(
        ownedBy(proposal),
        or(
          inArray(learnings.state, ['pending', 'dropped']),
          arrayContains(learnings.words, proposal.words),
          arrayContained(learnings.words, proposal.words),
        ),
      ),
    );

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

async function propose(transaction: Transaction, run: Run, proposal: Proposal): Promise<string> {
  const [known, given, moment] = await Promise.all([
    candidatesFor(transaction, proposal),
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
    const { engine } = caller.tower;
    const { maxChars } = await engine.read(
      (world) => world.definitionOf(world.factory(runOf(world, caller).factory)).learnings,
    );
    const text = screen(written, maxChars);
    const words = meaningfulWords(text);
    if (words.length === 0)
      throw new LayoverError('invalid', 'This says nothing. Give the lesson in a sentence or two.');
    return engine.transact(async (transaction) => {
      const run = runOf(transaction.turn.world, caller);
      const { factory, agent, id: runId } = run;
      const id = transaction.turn.id('lrn');
      return propose(transaction, run, { id, factory, agent, runId, text, words, impact });
    });
  },
} satisfies Partial<Handlers<typeof tools, RunCaller>>;
