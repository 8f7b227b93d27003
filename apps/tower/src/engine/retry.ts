import { setTimeout } from 'node:timers/promises';
import { isUnavailable } from '@layover/db';

/** Tries again while the database is away, until `signal` aborts. The work must be safe to do twice. */
export async function throughOutage<T>(signal: AbortSignal, work: () => Promise<T>): Promise<T> {
  for (let delayMs = 50; ; delayMs = Math.min(delayMs * 2, 1000)) {
    try {
      return await work();
    } catch (error) {
      if (signal.aborted || !isUnavailable(error)) throw error;
      await setTimeout(delayMs);
    }
  }
}
