import { stopCauses } from '@layover/db/schema';
import type { Run } from '../engine/state.ts';
import type { Turn } from '../engine/turn.ts';

type Stop = NonNullable<Run['stop']>;

/**
 * Tells a live run to stop. Its Tower ends the process and then settles it. Its token dies here,
 * unless money is the cause: the model call that reached the limit is paid for, so its tool call may land.
 */
export function stopRun(turn: Turn, run: Run, stop: Stop): void {
  if (run.stop && stopCauses.indexOf(run.stop.cause) >= stopCauses.indexOf(stop.cause)) return;
  turn.setRun(run, { stop, tokenHash: stop.cause === 'money' ? run.tokenHash : null });
}
