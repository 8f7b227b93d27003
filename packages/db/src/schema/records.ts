import { inboxKinds } from '@layover/config/definition';
import { sql } from 'drizzle-orm';
import { date, index, integer, jsonb, pgTable, primaryKey, text, uniqueIndex } from 'drizzle-orm/pg-core';
import { bytes, instant, large } from './columns.ts';
import { itineraries, itineraryId } from './itineraries.ts';
import { runs } from './work.ts';

export const reports = pgTable(
  'reports',
  {
    id: text().primaryKey(),
    itineraryId: itineraryId(),
    runId: text().notNull(),
    agent: text().notNull(),
    headline: text().notNull(),
    body: text(),
    outcome: text({ enum: ['success', 'failure'] }),
    /** JSON as text, which keeps its key order and tells `null` from nothing. */
    data: text(),
    createdAt: instant().notNull(),
  },
  (table) => [index().on(table.itineraryId)],
);

export const inbox = pgTable(
  'inbox',
  {
    id: text().primaryKey(),
    /** Names the cause. While an item is open, a repeat of its cause is counted on it. */
    key: text().notNull(),
    kind: text({ enum: inboxKinds }).notNull(),
    /** Null for what concerns the whole Tower. */
    factory: text(),
    itineraryId: text().references(() => itineraries.id, { onDelete: 'set null' }),
    runId: text(),
    /** The flight, runner, version or learning that an answer acts on. */
    subject: text(),
    category: text(),
    summary: text().notNull(),
    detail: text(),
    count: integer().notNull(),
    createdAt: instant().notNull(),
    lastSeenAt: instant().notNull(),
    settledAt: instant(),
    /** Null where the cause went away by itself. */
    settledBy: text(),
    reply: text(),
  },
  (table) => [
    uniqueIndex().on(table.key).where(sql`settled_at is null`),
    index().on(table.id).where(sql`settled_at is null`),
    index().on(table.itineraryId).where(sql`itinerary_id is not null`),
    index().on(table.settledAt),
    index().on(table.kind, table.id),
  ],
);

export const audit = pgTable(
  'audit',
  {
    id: text().primaryKey(),
    at: instant().notNull(),
    actor: text().notNull(),
    action: text().notNull(),
    factory: text(),
    subject: text(),
    detail: jsonb().$type<Record<string, unknown>>(),
  },
  (table) => [
    index().on(table.actor, table.id),
    index().on(table.action, table.id),
    index().on(table.factory, table.id),
    index().on(table.subject),
  ],
);

/** The keys that a way in has seen. A key is forgotten once it has not come for `retention`. */
export const triggerKeys = pgTable(
  'trigger_keys',
  {
    factory: text().notNull(),
    way: text().notNull(),
    keyHash: text().notNull(),
    itineraryId: text().notNull(),
    seenAt: instant().notNull(),
  },
  (table) => [primaryKey({ columns: [table.factory, table.way, table.keyHash] })],
);

/** Settled cost by the factory's day, so that reports never scan runs. '' stands for no pipeline or model. */
export const dailyCosts = pgTable(
  'daily_costs',
  {
    factory: text().notNull(),
    day: date().notNull(),
    pipeline: text().notNull(),
    agent: text().notNull(),
    model: text().notNull(),
    runs: integer().notNull(),
    estimatedRuns: integer().notNull(),
    unreportedRuns: integer().notNull(),
    cost: large().notNull(),
    charged: large().notNull(),
    inputTokens: large().notNull(),
    outputTokens: large().notNull(),
    cacheReadTokens: large().notNull(),
    cacheWriteTokens: large().notNull(),
  },
  (table) => [primaryKey({ columns: [table.factory, table.day, table.pipeline, table.agent, table.model] })],
);

/** On a Postgres server, a copy of each transcript that outlives the machine that wrote it. */
export const transcriptChunks = pgTable(
  'transcript_chunks',
  {
    runId: text()
      .notNull()
      .references(() => runs.id, { onDelete: 'cascade' }),
    start: large().notNull(),
    content: bytes().notNull(),
  },
  (table) => [primaryKey({ columns: [table.runId, table.start] })],
);
