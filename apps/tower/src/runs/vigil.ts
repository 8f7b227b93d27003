import { formatDuration } from '@layover/config';
import type { Reader } from '../runners/types.ts';

export const vigilStepMs = 100;
/** A longer gap between two looks means that the machine slept or the Tower was frozen. */
const longestStepMs = 2000;

interface Limits {
  timeoutMs: number;
  idleTimeoutMs: number;
  stopGraceMs: number;
}

/** Keeps a run's clocks, which count only the time in which the Tower was awake. */
export class Vigil {
  #lastLook: number;
  #ageMs = 0;
  #idleMs = 0;
  #finishedMs = 0;

  constructor(
    private readonly limits: Limits,
    private readonly reader: Pick<Reader, 'finished' | 'inToolCall'>,
    now: number,
  ) {
    this.#lastLook = now;
  }

  noteActivity(): void {
    this.#idleMs = 0;
  }

  /** Says why the run has to be ended, if it does. `now` is on a monotonic clock. */
  look(now: number): { kind: 'lingering' } | { kind: 'timed_out'; detail: string } | undefined {
    const { timeoutMs, idleTimeoutMs, stopGraceMs } = this.limits;
    const gapMs = now - this.#lastLook;
    const stepMs = gapMs > longestStepMs ? vigilStepMs : gapMs;
    this.#lastLook = now;
    this.#ageMs += stepMs;
    this.#idleMs = this.reader.inToolCall() ? 0 : this.#idleMs + stepMs;
    this.#finishedMs = this.reader.finished() ? this.#finishedMs + stepMs : 0;

    if (this.reader.finished()) return this.#finishedMs >= stopGraceMs ? { kind: 'lingering' } : undefined;
    if (this.#ageMs >= timeoutMs) {
      return { kind: 'timed_out', detail: `It ran past its timeout of ${formatDuration(timeoutMs)}.` };
    }
    if (this.#idleMs < idleTimeoutMs) return undefined;
    const detail = `It was silent for ${formatDuration(idleTimeoutMs)}, its idle_timeout, with no tool call open.`;
    return { kind: 'timed_out', detail };
  }
}
