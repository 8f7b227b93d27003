import { boolean, index, integer, jsonb, pgTable, primaryKey, text, unique } from 'drizzle-orm/pg-core';
import { instant, large } from './columns.ts';

export interface GroundStop {
  by: string;
  at: number;
  reason?: string;
  /** The Tower whose GROUND_STOP file engaged it. */
  fileOf?: string;
}

/** The one row that every change to work locks. Its revision tells a Tower whether its copy is current. */
export const engine = pgTable('engine', {
  id: integer().primaryKey(),
  revision: large().notNull(),
  groundStop: jsonb().$type<GroundStop>(),
});

export interface RunnerPause {
  runner: string;
  detail: string;
  /** When one run may probe the service. Null while only a person can mend it. */
  until: number | null;
  failures: number;
  probeRunId: string | null;
}

export interface ScheduleState {
  pipeline: string;
  /** The schedule and time zone that `nextAt` was worked out from. */
  rule: string;
  nextAt: number | null;
  skipsInARow: number;
  /** A tick's poll: waiting for a Tower, or one Tower's until `until`. */
  poll?: 'due' | { id: string; towerId: string; until: number } | null;
  /** How its last poll went wrong. */
  pollFailure?: { cause: string; output: string } | null;
}

export interface ReserveHold {
  detail: string;
  /** When enough spend will have left the window. Null if the work can never fit. */
  until: number | null;
}

export const factories = pgTable('factories', {
  name: text().primaryKey(),
  /** Null until a first version becomes active. */
  versionId: text(),
  groundStop: jsonb().$type<GroundStop>(),
  switchedOff: jsonb().$type<string[]>().notNull(),
  schedules: jsonb().$type<ScheduleState[]>().notNull(),
  pauses: jsonb().$type<RunnerPause[]>().notNull(),
  recentCosts: jsonb().$type<{ agent: string; costs: number[] }[]>().notNull(),
  reserveHold: jsonb().$type<ReserveHold>(),
  /** The keys of the inbox items that its present state has raised. */
  concerns: jsonb().$type<string[]>().notNull(),
  wakeAt: instant(),
  revision: large().notNull(),
});

export const versions = pgTable(
  'versions',
  {
    id: text().primaryKey(),
    factory: text().notNull(),
    hash: text().notNull(),
    dir: text().notNull(),
    main: text().notNull(),
    files: jsonb().$type<Record<string, string>>().notNull(),
    author: text().notNull(),
    createdAt: instant().notNull(),
    /** Who accepted what a dangerous factory may spend in a day, and that figure (null: no limit). */
    acknowledged: jsonb().$type<{ by: string; at: number; dailyLimit: number | null }>(),
    /** An `accepted` version is active, or has been. */
    state: text({ enum: ['proposed', 'rejected', 'accepted'] })
      .notNull()
      .default('proposed'),
    /** The version that its changes are counted from. */
    baseId: text(),
    activated: jsonb().$type<{ by: string; at: number }>(),
    reviewed: jsonb().$type<{ by: string; at: number }>(),
  },
  (table) => [unique().on(table.factory, table.hash, table.dir)],
);

/** What the Reserve counts, in buckets that leave its window whole. `pipeline` is '' for none. */
export const spend = pgTable(
  'spend',
  {
    factory: text().notNull(),
    at: instant().notNull(),
    pipeline: text().notNull(),
    charged: large().notNull(),
    revision: large().notNull(),
  },
  (table) => [primaryKey({ columns: [table.factory, table.at, table.pipeline] })],
);

export const scheduleTicks = pgTable(
  'schedule_ticks',
  {
    id: text().primaryKey(),
    factory: text().notNull(),
    pipeline: text().notNull(),
    at: instant().notNull(),
    skipped: boolean().notNull(),
    detail: text().notNull(),
  },
  (table) => [index().on(table.factory, table.id)],
);

export const towers = pgTable('towers', {
  id: text().primaryKey(),
  host: text().notNull(),
  url: text().notNull(),
  capacity: integer(),
  takesRuns: boolean().notNull(),
  startedAt: instant().notNull(),
  seenAt: instant().notNull(),
});
