import type { Run } from '../../../src/engine/state.ts';
import type { Price } from '../../../src/money/price.ts';

export class Violation extends Error {
  constructor(
    readonly invariant: string,
    about: unknown,
  ) {
    super(`${invariant}: ${JSON.stringify(about)}`);
  }
}

export function hold(invariant: string, holds: unknown, about?: unknown): void {
  if (!holds) throw new Violation(invariant, about);
}

export const total = <T>(items: T[], amount: (item: T) => number) =>
  items.reduce((sum, item) => sum + amount(item), 0);

/** What those outside the engine know: what it acknowledged, what was spent, and what people decided. */
export class Witness {
  readonly accepted: { itineraryId: string; ordinal: number; id: string }[] = [];
  readonly approved = new Set<string>();
  /** Inbox keys, and the itineraries that they were about. */
  readonly dismissed = new Set<string>();
  /** Tasks, as `itinerary/ordinal`. */
  readonly cancelled = new Set<string>();
  readonly revived = new Set<string>();
  /** Runs that ended through no doing of their own, whose replacements cost no hop and no place. */
  readonly excused = new Set<string>();
  readonly bills: { runId: string; pipeline: string | null; at: number; amount: number }[] = [];

  billed = (runId: string) => total(this.bills, (bill) => (bill.runId === runId ? bill.amount : 0));

  charges({ id, pipeline }: Run, soFar: number, at: number): void {
    this.bills.push({ runId: id, pipeline, at, amount: Math.max(0, soFar - this.billed(id)) });
  }

  ends(run: Run, kind: string, { source, metered }: Price, at: number): void {
    this.charges(
      run,
      source === 'unreported' ? Math.max(run.reservation, run.charged, metered) : metered,
      at,
    );
    if (/^service_|unstarted/.test(kind)) this.excused.add(run.id);
  }

  cancels(itineraryId: string, task: number): void {
    this.cancelled.add(`${itineraryId}/${task}`);
  }

  revives(itineraryId: string, task: number): void {
    this.cancelled.delete(`${itineraryId}/${task}`);
    this.revived.add(`${itineraryId}/${task}`);
  }
}
