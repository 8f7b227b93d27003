import type * as schema from '@layover/db/schema';

export type { Barrier, GroundStop, Note, Opening, RunnerPause, ScheduleState } from '@layover/db/schema';

// Rows are read-only so that every change has to go through a Turn, which stores it.
export type Task = Readonly<typeof schema.tasks.$inferSelect>;
export type Flight = Readonly<typeof schema.flights.$inferSelect>;
export type Run = Readonly<typeof schema.runs.$inferSelect>;
export type Spend = Readonly<typeof schema.spend.$inferSelect>;
export type ItineraryRow = Readonly<typeof schema.itineraries.$inferSelect>;
export type FactoryRow = Readonly<typeof schema.factories.$inferSelect>;

/** Each list is in the order of its rows' ordinals. */
export interface Itinerary extends ItineraryRow {
  readonly tasks: Task[];
  readonly flights: Flight[];
  readonly runs: Run[];
}

export interface Factory extends FactoryRow {
  /** The buckets that were inside the Reserve's window when it last looked, oldest first. */
  spend: Spend[];
}

export type Hold = NonNullable<Task['hold']>;
export type CostSource = Run['costSource'];

export type InboxItem = typeof schema.inbox.$inferSelect;
export type Concern = Pick<InboxItem, 'key' | 'kind' | 'summary'> &
  Partial<Pick<InboxItem, 'factory' | 'itineraryId' | 'runId' | 'subject' | 'category' | 'detail' | 'count'>>;

export const isLive = (run: Run): boolean => run.status === 'starting' || run.status === 'running';
export const isPending = (task: Task): boolean => task.state !== 'done' && task.state !== 'cancelled';

/** Towers load itineraries in different orders, and must all decide alike. */
export const oldestFirst = (itineraries: Iterable<Itinerary>): Itinerary[] =>
  [...itineraries].sort((a, b) => (a.id < b.id ? -1 : 1));

/** For what the engine's own invariants guarantee. A miss is a bug, not a user's mistake. */
export function must<T>(value: T | null | undefined, what: string): T {
  if (value === null || value === undefined) throw new Error(`The engine has no ${what}.`);
  return value;
}

export const taskAt = (itinerary: Itinerary, ordinal: number | null): Task =>
  must(itinerary.tasks[ordinal ?? -1], `task ${ordinal} in ${itinerary.id}`);

export const lastRunOf = (itinerary: Itinerary, task: Task): Run | undefined =>
  itinerary.runs.findLast((run) => run.task === task.ordinal);
