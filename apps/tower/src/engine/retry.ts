import { setTimeout } from 'node:timers/promises';
import { isUnavailable } from '@layover/db';

/** A full disk is a passing fault too, but one under a run's own files says nothing of the database. */
export const isDatabaseAway = (error: unknown): boolean =>
  isUnavailable(error) && !(error instanceof Error && 'path' in error);

/** Tries again while the database is away, until `signal` aborts or the patience ends. The work must be safe to do twice. */
export async function throughOutage<T>(
  signal: AbortSignal,
  work: () => Promise<T>,
  patienceMs = Number.POSITIVE_INFINITY,
): Promise<T> {
  const deadline = performance.now() + patienceMs;
  for (let delayMs = 50; ; delayMs = Math.min(delayMs * 2, 1000)) {
    try {
      return await work();
    } catch (error) {
      if (signal.aborted || performance.now() > deadline || !isUnavailable(error)) throw error;
      await setTimeout(delayMs);
    }
  }
}
