import type { Definition } from '@layover/config';
import type { learnings } from '@layover/db/schema';
import { LayoverError } from '../errors.ts';
import { isSame, resembling } from './words.ts';

export type Learning = typeof learnings.$inferSelect;
export type Proposal = Pick<Learning, 'id' | 'factory' | 'agent' | 'text' | 'words' | 'impact' | 'runId'>;
export type Decision = 'approve' | 'keep' | 'drop';

export interface Moment {
  settings: Definition['learnings'];
  now: number;
  /** The count on the agent's clock. */
  runs: number;
}

export type Verdict =
  /** Nothing changes. */
  | { outcome: 'echo' | 'waiting' | 'dropped' }
  | { outcome: 'new' | 'rediscovered'; learning: Learning }
  /** A person has to decide, because of its impact or because it looks `like` one that was theirs to decide. */
  | { outcome: 'held'; learning: Learning; like?: Learning };

function moved(learning: Learning, state: Learning['state'], { settings, now, runs }: Moment): Learning {
  const lapsesAtRun = state === 'provisional' ? runs + settings.provisionalRuns : null;
  return { ...learning, state, lapsesAtRun, changedAt: now };
}

const inForce = (learning: Learning, moment: Moment): Learning =>
  moved(
    learning,
    learning.rediscoveries >= moment.settings.confirmAfter ? 'permanent' : 'provisional',
    moment,
  );

const isForgotten = ({ state, changedAt }: Learning, { settings, now }: Moment): boolean =>
  state === 'lapsed' && changedAt <= now - settings.keepLapsedMs;

/** Where a proposal matches several learnings, the earliest state here decides. */
const precedence = ['dropped', 'pending', 'permanent', 'provisional', 'lapsed'];

export const byPrecedence = (a: Pick<Learning, 'state'>, b: Pick<Learning, 'state'>): number =>
  precedence.indexOf(a.state) - precedence.indexOf(b.state);

export const personsToDecide: Learning['state'][] = ['pending', 'dropped'];

function judgeNew(proposal: Proposal, known: Learning[], moment: Moment): Verdict {
  const { now } = moment;
  const learning: Learning = {
    ...proposal,
    state: 'pending',
    lapsesAtRun: null,
    rediscoveries: 0,
    decidedBy: null,
    createdAt: now,
    changedAt: now,
  };
  const resembles = resembling(proposal.words);
  const like = known.find(({ state, words }) => personsToDecide.includes(state) && resembles(words));
  if (like || proposal.impact === 'high') return { outcome: 'held', learning, like };
  return { outcome: 'new', learning: inForce(learning, moment) };
}

/**
 * What a proposal does, given the agent's learnings and the ids of those in the run's payload. A known
 * learning keeps its wording unless a person is to see the new one, so no words ride in on an approval.
 */
export function judgeProposal(
  proposal: Proposal,
  known: Learning[],
  given: string[],
  moment: Moment,
): Verdict {
  const [same] = known
    .filter((each) => !isForgotten(each, moment) && isSame(each.words, proposal.words))
    .sort(byPrecedence);
  if (!same) return judgeNew(proposal, known, moment);
  if (same.state === 'dropped') return { outcome: 'dropped' };
  if (same.state === 'pending') return { outcome: 'waiting' };

  const { runId, text, words, impact } = proposal;
  // The last run to be given a learning is still at work when that lapses.
  const isFoundAgain = same.state === 'lapsed' && same.runId !== runId && !given.includes(same.id);
  const found = { ...same, runId, rediscoveries: same.rediscoveries + Number(isFoundAgain) };
  if (impact === 'high' && same.decidedBy === null)
    return { outcome: 'held', learning: moved({ ...found, text, words, impact }, 'pending', moment) };
  return isFoundAgain ? { outcome: 'rediscovered', learning: inForce(found, moment) } : { outcome: 'echo' };
}

export function applyDecision(learning: Learning, decision: Decision, by: string, moment: Moment): Learning {
  const { id, state, decidedBy } = learning;
  if (state === 'dropped')
    throw new LayoverError('conflict', `${decidedBy} has dropped ${id}, and it stays dropped.`);
  if (decision === 'approve' && state !== 'pending')
    throw new LayoverError('conflict', `${id} is ${state}, and waits for no approval. Keep it or drop it.`);
  const decided = { ...learning, decidedBy: by };
  if (decision === 'approve') return inForce(decided, moment);
  return moved(decided, decision === 'keep' ? 'permanent' : 'dropped', moment);
}

/** Each list comes newest first. Where not all fit, neither kind can crowd the other out of its half. */
export function chooseForRun<T>(permanent: T[], provisional: T[], most: number): T[] {
  const fresh = provisional.slice(0, Math.max(Math.ceil(most / 2), most - permanent.length));
  return [...permanent.slice(0, most - fresh.length), ...fresh];
}
