import type { Run } from '../engine/state.ts';
import type { Turn } from '../engine/turn.ts';
import type { World } from '../engine/world.ts';
import { LayoverError } from '../errors.ts';

export function claimRun(
  turn: Turn,
  run: Run,
  claim: Pick<Run, 'towerId' | 'machineId' | 'tokenHash'>,
): void {
  turn.setRun(run, {
    ...claim,
    status: 'running',
    detail: 'Running.',
    costSource: run.free ? 'reported' : 'unreported',
    startedAt: turn.now,
  });
}

export interface Caller {
  runId: string;
  tokenHash: string;
}

/** The run behind a tool call. Checked under the engine's lock, so a token that has died changes nothing. */
export function runOf(world: World, { runId, tokenHash }: Caller): Run {
  const run = world.liveRuns.get(runId);
  if (run?.tokenHash === tokenHash) return run;
  throw new LayoverError('unauthorized', 'This run has been stopped, and its token is dead. Exit now.');
}
