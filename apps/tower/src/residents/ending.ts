import type { Conversation } from '@layover/db/schema';
import type { Tower } from '../context.ts';
import { noCost } from '../money/ledger.rules.ts';
import { sizeOf } from '../runners/tokens.ts';
import type { Ending } from '../runs/end-run.rules.ts';
import type { Claim } from '../runs/prepare.ts';
import { endConversation } from './conversations.ts';

type Ended = Omit<Parameters<typeof endConversation>[2], 'isLost'> & { earlier?: Conversation };

/** Each CLI has its own words for a conversation that is gone, damaged or too long. All fail before a model answers. */
const wasNotContinued = ({ outcome: { kind }, cost }: Ending, earlier?: Conversation): boolean =>
  earlier !== undefined &&
  !earlier.isLost &&
  (kind === 'failed' || kind === 'no_tools') &&
  cost.metered === 0 &&
  sizeOf(cost.tokens) === 0;

/** Notes how a run left its conversation, and gives its ending in the light of that. Never rejects. */
export async function endResidency(
  tower: Tower,
  claim: Claim,
  ending: Ending,
  ended: Ended,
): Promise<Ending> {
  const isLost = wasNotContinued(ending, ended.earlier);
  try {
    await endConversation(tower, claim, { ...ended, isLost });
  } catch (err) {
    // The next run then goes on from the older total, and is charged too much rather than too little.
    tower.log.warn({ err, run: claim.run.id }, 'The conversation was not noted');
    return ending;
  }
  if (!isLost) return ending;
  const detail = `${ending.outcome.detail} Its conversation was not continued, so the next run starts afresh.`;
  // A preset does nothing until a model answers. A command may have, so its recovery policy decides.
  return claim.agent.runner.kind === 'preset' && typeof ending.exitCode === 'number'
    ? { ...ending, outcome: { kind: 'unstarted', detail }, cost: noCost }
    : { ...ending, outcome: { ...ending.outcome, detail } };
}
