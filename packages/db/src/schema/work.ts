import { sql } from 'drizzle-orm';
import { boolean, index, integer, jsonb, pgTable, primaryKey, text, uuid } from 'drizzle-orm/pg-core';
import { instant, large } from './columns.ts';
import { costSources, itineraryId } from './itineraries.ts';

/** What can hold work: a rail, or the need for a person. */
const holds = [
  'hops',
  'runs',
  'fuel',
  'reserve',
  'spawns',
  'generations',
  'approval',
  'help',
  'recovery',
] as const;

/** What a person told the runs of a task. It is repeated to every later one. */
export interface Note {
  kind: 'steer' | 'answer';
  by: string;
  bodyId: string;
  question?: string;
}

/** One piece of work for one agent: what a flight, or a join's flights, caused. Its runs replace each other. */
export const tasks = pgTable(
  'tasks',
  {
    itineraryId: itineraryId(),
    /** Its position in the itinerary, by which flights, runs and other tasks name it. */
    ordinal: integer().notNull(),
    agent: text().notNull(),
    parents: jsonb().$type<number[]>().notNull(),
    hop: integer().notNull(),
    state: text({ enum: ['queued', 'held', 'live', 'done', 'cancelled'] }).notNull(),
    hold: text({ enum: holds }),
    attempt: integer().notNull(),
    recoveries: integer().notNull(),
    /** How many places under `max_runs` it has taken, and whether its next run has one. */
    places: integer().notNull(),
    placed: boolean().notNull(),
    notes: jsonb().$type<Note[]>().notNull(),
    /** The help request that stopped it, and whether the answer came before its run had ended. */
    helpKey: text(),
    answered: boolean().notNull(),
    notBefore: instant(),
    /** Sorts the queue, oldest first. */
    ticket: text().notNull(),
  },
  (table) => [
    primaryKey({ columns: [table.itineraryId, table.ordinal] }),
    index().on(table.helpKey).where(sql`help_key is not null`),
  ],
);

/**
 * Texts by their hash: flights' bodies, people's notes, payloads. They belong to the original trigger,
 * so that a spawn or a Layover can pass one on, and go when the last of its itineraries is pruned.
 */
export const bodies = pgTable(
  'bodies',
  { rootId: text().notNull(), id: text().notNull(), text: text().notNull() },
  (table) => [primaryKey({ columns: [table.rootId, table.id] })],
);

/** How an itinerary is to begin, kept with a flight that will open one later. */
export interface Opening {
  title: string;
  key: string | null;
  ref: string | null;
  /** Only on an event, which brings its own way in. */
  trigger?: {
    versionId: string;
    pipeline: string | null;
    entry: string;
    flags: Record<string, boolean>;
    origin: 'trigger' | 'schedule' | 'webhook' | 'poll';
    by: string;
  };
}

/** A working tree at one moment, in git's object ids. */
export interface TreeState {
  /** Holds `files`, with `head` as its parent. */
  commit: string;
  /** Every file that git does not ignore, those of nested repositories too. */
  files: string;
  head: string | null;
  branch: string | null;
  /** The HEAD of each submodule or other nested repository, by path. */
  nested: Record<string, string | null>;
}

export const flights = pgTable(
  'flights',
  {
    id: text().primaryKey(),
    itineraryId: itineraryId(),
    ordinal: integer().notNull(),
    /** A `spawn`, a `layover` and an `event` are delivered by opening an itinerary, where they arrive again. */
    kind: text({ enum: ['trigger', 'send', 'notice', 'spawn', 'layover', 'event'] }).notNull(),
    fromAgent: text(),
    fromTask: integer(),
    fromRunId: text(),
    toAgent: text().notNull(),
    hop: integer().notNull(),
    bodyId: text().notNull(),
    /** The body as it was sent, which differs once a person has edited it. */
    sentBodyId: text().notNull(),
    /** On a Layover: the messages that began the work. */
    carried: jsonb().$type<{ from: string | null; bodyId: string }[]>(),
    state: text({
      enum: ['queued', 'held', 'parked', 'waiting', 'delivered', 'superseded', 'cancelled'],
    }).notNull(),
    hold: text({ enum: holds }),
    detail: text(),
    needsApproval: boolean().notNull(),
    barrier: text(),
    task: integer(),
    opening: jsonb().$type<Opening>(),
    /** For a read-only receiver in a repository: the tree as it was when this was sent. */
    snapshot: jsonb().$type<TreeState>(),
    childId: text(),
    topic: text(),
    dueAt: instant(),
    createdAt: instant().notNull(),
  },
  (table) => [index().on(table.itineraryId)],
);

const runStatuses = [
  'starting',
  'running',
  'succeeded',
  'failed',
  'timed_out',
  'interrupted',
  'halted',
  'cancelled',
  'steered',
] as const;

/** Why a live run has been told to stop. A later one in this list outranks an earlier. */
export const stopCauses = ['money', 'ground_stop', 'steer', 'cancel'] as const;

export const runs = pgTable(
  'runs',
  {
    id: text().primaryKey(),
    itineraryId: itineraryId(),
    ordinal: integer().notNull(),
    task: integer().notNull(),
    factory: text().notNull(),
    versionId: text().notNull(),
    pipeline: text(),
    agent: text().notNull(),
    runner: text().notNull(),
    model: text(),
    attempt: integer().notNull(),
    hop: integer().notNull(),
    status: text({ enum: runStatuses }).notNull(),
    detail: text().notNull(),
    stop: jsonb().$type<{ cause: (typeof stopCauses)[number]; detail: string }>(),
    /** The working tree that it may write to. Null for a read-only run. */
    tree: text(),
    jobId: uuid(),
    towerId: text(),
    machineId: text(),
    /** Another Tower settled it, and its own, whose disk may know more, has yet to look. */
    settledElsewhere: boolean().notNull(),
    process: jsonb().$type<{ pid: number; startedAt: string }>(),
    tokenHash: text(),
    payloadId: text(),
    free: boolean().notNull(),
    reservation: large().notNull(),
    /** What the books show. */
    cost: large().notNull(),
    costSource: text({ enum: costSources }).notNull(),
    /** What the rails count: the metered spend while it is live, its settlement after. */
    charged: large().notNull(),
    tokens: jsonb()
      .$type<{ input: number; output: number; cacheRead: number; cacheWrite: number }>()
      .notNull(),
    exitCode: integer(),
    createdAt: instant().notNull(),
    startedAt: instant(),
    endedAt: instant(),
  },
  (table) => [
    index().on(table.itineraryId),
    index().on(table.factory, table.agent, table.id),
    index().on(table.towerId).where(sql`settled_elsewhere`),
  ],
);
