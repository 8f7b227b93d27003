import { type Itinerary, type Run, type Task, taskAt } from '../engine/state.ts';
import type { Turn } from '../engine/turn.ts';
import { askForHelp } from '../inbox/help.rules.ts';
import { noCost, settleCost } from '../money/ledger.rules.ts';
import type { Price } from '../money/price.ts';
import { continueTask } from '../recovery/continue.rules.ts';
import { endProbe, pauseRunner } from '../recovery/pauses.rules.ts';
import { addFlight, sentBy } from '../routing/add-flight.rules.ts';
import { dispatch } from '../routing/flights.rules.ts';
import type { Verdict } from '../runners/types.ts';
import { closeTask, moveTask } from './tasks.rules.ts';

/** The runner's verdict, or what the Tower knows better. */
export type Outcome =
  | Verdict
  | {
      /** `refused`: it could not be started. `unstarted`: it was given up before it could do anything. */
      kind: 'timed_out' | 'interrupted' | 'halted' | 'refused' | 'unstarted';
      detail: string;
    };

export interface Ending {
  outcome: Outcome;
  cost: Price;
  exitCode?: number | null;
}

const statusByOutcome = {
  succeeded: 'succeeded',
  failed: 'failed',
  no_tools: 'failed',
  service_busy: 'failed',
  service_refused: 'failed',
  refused: 'failed',
  over_budget: 'halted',
  halted: 'halted',
  timed_out: 'timed_out',
  interrupted: 'interrupted',
  unstarted: 'interrupted',
} as const satisfies Record<Outcome['kind'], Run['status']>;

const statusByStop = {
  money: 'halted',
  ground_stop: 'halted',
  steer: 'steered',
  cancel: 'cancelled',
} as const;

/** Tells those who sent the work, so that a join at which they wait for it can complete. */
function noticeOfTimeout(turn: Turn, itinerary: Itinerary, run: Run): void {
  const senders = itinerary.flights.filter(({ task, kind }) => task === run.task && kind === 'send');
  const body = `${run.agent} timed out on the work that you sent it (${run.id}), and will not be restarted. ${run.detail} Part of that work may have been done.`;
  for (const toAgent of new Set(senders.flatMap(({ fromAgent }) => fromAgent ?? []))) {
    // `retry --latest` may have moved the itinerary to a version without the sender.
    if (!turn.world.definitionOf(itinerary).agents.has(toAgent)) continue;
    const bodyId = turn.keep(itinerary, body);
    dispatch(turn, addFlight(turn, itinerary, { ...sentBy(run), kind: 'notice', toAgent, bodyId }));
  }
}

function recover(turn: Turn, itinerary: Itinerary, task: Task, run: Run): void {
  const { recovery } = turn.world.agentOf(itinerary, task.agent);
  const { maxRecoveryAttempts, recoveryBackoffMs } = turn.world.definitionOf(itinerary).defaults;
  if (recovery === 'manual') moveTask(turn, task, 'held', 'recovery');
  else if (recovery === 'never' || task.recoveries >= maxRecoveryAttempts) closeTask(turn, task, 'done');
  else {
    // Backing off helps against an agent that crashes, not against a Tower that was killed.
    const delayMs = run.status === 'interrupted' ? 0 : recoveryBackoffMs * 2 ** Math.min(task.recoveries, 16);
    turn.setTask(task, { recoveries: task.recoveries + 1 });
    continueTask(turn, task, { delayMs });
  }
}

/** Continues work that was stopped through no doing of its own, unless running it twice could do harm. */
function resume(turn: Turn, itinerary: Itinerary, task: Task, mayHaveActed: boolean): void {
  continueTask(turn, task, { free: true });
  const { recovery } = turn.world.agentOf(itinerary, task.agent);
  if (mayHaveActed && recovery !== 'automatic') moveTask(turn, task, 'held', 'recovery');
}

function whatFollows(turn: Turn, itinerary: Itinerary, run: Run, { outcome, cost }: Ending): void {
  const task = taskAt(itinerary, run.task);
  const { kind } = outcome;
  if (run.status === 'cancelled') closeTask(turn, task, 'cancelled');
  else if (itinerary.closing) closeTask(turn, task, 'done');
  else if (run.status === 'steered' || task.answered) continueTask(turn, task);
  else if (kind === 'unstarted') resume(turn, itinerary, task, false);
  else if (task.helpKey !== null) moveTask(turn, task, 'held', 'help');
  else if (run.status === 'halted') resume(turn, itinerary, task, true);
  else if (kind === 'service_busy' || kind === 'service_refused') {
    resume(turn, itinerary, task, cost.metered > 0 || cost.source === 'unreported');
  } else if (kind === 'refused' || kind === 'no_tools') {
    askForHelp(turn, run, {
      summary: `${run.agent} cannot work: ${outcome.detail}`,
      category: 'setup',
      fatal: true,
    });
    moveTask(turn, task, 'held', 'help');
  } else if (kind === 'failed' || kind === 'interrupted') recover(turn, itinerary, task, run);
  else {
    closeTask(turn, task, 'done');
    if (kind === 'timed_out') noticeOfTimeout(turn, itinerary, run);
  }
}

/** The one way in which a live run ends, whatever the cause. Its process is gone by now, or out of reach. */
export function endRun(turn: Turn, run: Run, ending: Ending): void {
  const { outcome, cost, exitCode = null } = ending;
  const { kind } = outcome;
  // A run that finished its work with the last of the money is not done again.
  const stop = run.stop?.cause === 'money' && kind === 'succeeded' ? null : run.stop;
  turn.setRun(run, {
    status: stop ? statusByStop[stop.cause] : statusByOutcome[kind],
    detail: stop && kind === 'interrupted' ? `${stop.detail} ${outcome.detail}` : (stop ?? outcome).detail,
    tokenHash: null,
    exitCode,
    startedAt: kind === 'unstarted' || kind === 'refused' ? null : run.startedAt,
    endedAt: turn.now,
  });
  turn.ended.push(run);
  settleCost(turn, run, cost, { typical: run.status === 'succeeded' });
  if (outcome.kind === 'service_busy' || outcome.kind === 'service_refused') {
    pauseRunner(turn, run, { ...outcome, refused: kind === 'service_refused' });
  } else endProbe(turn, run, { answered: kind === 'succeeded' || cost.metered > 0 });
  whatFollows(turn, turn.world.itinerary(run.itineraryId), run, ending);
}

/** A run that is stopped before any Tower has claimed it has no process to wait for. */
export function dropUnstartedRuns(turn: Turn, itinerary: Itinerary): void {
  for (const run of itinerary.runs) {
    if (run.status !== 'starting' || !run.stop) continue;
    endRun(turn, run, { outcome: { kind: 'unstarted', detail: run.stop.detail }, cost: noCost });
  }
}
