import { sql } from 'drizzle-orm';
import { boolean, index, integer, jsonb, pgTable, text } from 'drizzle-orm/pg-core';
import { instant, large } from './columns.ts';

export const itineraryStates = [
  'working',
  'finished',
  'failed',
  'stalled',
  'halted',
  'awaiting_human',
  'cancelled',
] as const;

/** From the strongest to the weakest. */
export const costSources = ['reported', 'estimated', 'unreported'] as const;

export interface Barrier {
  key: string;
  agent: string;
  state: 'open' | 'given_up' | 'timed_out';
  missing: string[];
  /** What was left of the join's timeout at `since`. Null where it has none. */
  remainingMs: number | null;
  /** Null while its clock is paused. */
  since: number | null;
}

export const itineraries = pgTable(
  'itineraries',
  {
    id: text().primaryKey(),
    factory: text().notNull(),
    versionId: text().notNull(),
    pipeline: text(),
    entry: text().notNull(),
    title: text().notNull(),
    origin: text({ enum: ['trigger', 'schedule', 'webhook', 'poll', 'spawn', 'layover'] }).notNull(),
    triggeredBy: text().notNull(),
    parentId: text(),
    /** The itinerary of the original trigger, which counts spawns and wakes for all that follow. */
    rootId: text().notNull(),
    generation: integer().notNull(),
    /** Whether it is work from a schedule's tick, which the next tick waits for. */
    scheduled: boolean().notNull(),
    flags: jsonb().$type<Record<string, boolean>>().notNull(),
    topic: text(),
    ref: text(),
    /** Names its own working tree. Null where it works in the shared one. */
    treeId: text(),
    mustReach: jsonb().$type<string[]>().notNull(),
    /** After a Layover: the edges that every itinerary before it had, and whether each needed approval. */
    allowedEdges: jsonb().$type<Record<string, boolean>>(),
    maxHops: integer().notNull(),
    maxRuns: integer().notNull(),
    maxSpawns: integer().notNull(),
    maxGenerations: integer().notNull(),
    fuel: large().notNull(),
    fuelFloor: large().notNull(),
    spawnsUsed: integer().notNull(),
    barriers: jsonb().$type<Barrier[]>().notNull(),
    /** Set once a person has cancelled it or an agent has ended it early. */
    closing: jsonb().$type<{ state: 'cancelled' | 'finished'; detail: string }>(),
    state: text({ enum: itineraryStates }).notNull(),
    detail: text().notNull(),
    cost: large().notNull(),
    costSource: text({ enum: costSources }).notNull(),
    /** The keys of the inbox items that its present state has raised. */
    concerns: jsonb().$type<string[]>().notNull(),
    /** Whether it can move without a person. Every Tower keeps the open ones in memory. */
    open: boolean().notNull(),
    wakeAt: instant(),
    createdAt: instant().notNull(),
    endedAt: instant(),
    revision: large().notNull(),
  },
  (table) => [
    index().on(table.factory, table.id),
    index().on(table.factory, table.state, table.id),
    index().on(table.factory, table.pipeline, table.id),
    index().on(table.revision),
    index().on(table.rootId),
    index().on(table.factory, table.topic).where(sql`topic is not null`),
    index().on(table.factory, table.endedAt).where(sql`ended_at is not null`),
    index('itineraries_open_index').on(table.id).where(sql`open`),
  ],
);

export const itineraryId = () =>
  text()
    .notNull()
    .references(() => itineraries.id, { onDelete: 'cascade' });

/** The index of titles. It is a table of its own, because an itinerary's row is indexed anew at every change. */
export const titleTrigrams = pgTable(
  'title_trigrams',
  { itineraryId: itineraryId().primaryKey(), trigrams: text().array().notNull() },
  // Each search reads the whole pending list, so it is kept as short as Postgres allows.
  (table) => [index().using('gin', table.trigrams).with({ gin_pending_list_limit: 64 })],
);
