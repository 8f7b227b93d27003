import { sql } from 'drizzle-orm';
import { index, integer, jsonb, pgTable, primaryKey, text, unique } from 'drizzle-orm/pg-core';
import { instant } from './columns.ts';
import { runs } from './work.ts';

/** An agent's memory or, where `agent` is '', the Logbook. Runs read this row alone, however long the text. */
export const documents = pgTable(
  'documents',
  {
    id: text().primaryKey(),
    factory: text().notNull(),
    agent: text().notNull(),
    revision: integer().notNull(),
    bytes: integer().notNull(),
    tail: text().notNull(),
  },
  (table) => [unique().on(table.factory, table.agent)],
);

/** A document is its last edit, followed by every note after the revision that the edit was based on. */
export const documentEntries = pgTable(
  'document_entries',
  {
    id: text().primaryKey(),
    /** Both are null while an edit's text is being stored, which happens outside the engine's lock. */
    documentId: text(),
    revision: integer(),
    /** Null on an agent's note. */
    basedOn: integer(),
    author: text().notNull(),
    runId: text(),
    text: text().notNull(),
    createdAt: instant().notNull(),
  },
  (table) => [
    unique().on(table.documentId, table.revision),
    index('document_edits').on(table.documentId, table.revision).where(sql`based_on is not null`),
    index().on(table.runId),
  ],
);

export const learningStates = ['pending', 'provisional', 'permanent', 'lapsed', 'dropped'] as const;

export const learnings = pgTable(
  'learnings',
  {
    id: text().primaryKey(),
    factory: text().notNull(),
    agent: text().notNull(),
    text: text().notNull(),
    /** Its meaningful words, by which a later proposal finds it. */
    words: text().array().notNull(),
    impact: text({ enum: ['low', 'medium', 'high'] }).notNull(),
    state: text({ enum: learningStates }).notNull(),
    /** While it is provisional: the count on its agent's clock at which it lapses. */
    lapsesAtRun: integer(),
    rediscoveries: integer().notNull(),
    /** The run that proposed it, or last found it again. */
    runId: text().notNull(),
    /** Who approved, kept or dropped it. */
    decidedBy: text(),
    createdAt: instant().notNull(),
    changedAt: instant().notNull(),
  },
  (table) => [
    index().on(table.factory, table.agent, table.state, table.changedAt, table.id),
    index().on(table.factory, table.agent, table.lapsesAtRun).where(sql`lapses_at_run is not null`),
    index().on(table.factory, table.id),
  ],
);

/** Counts an agent's runs, so that one write ages all of its provisional learnings. */
export const learningClocks = pgTable(
  'learning_clocks',
  { factory: text().notNull(), agent: text().notNull(), runs: integer().notNull() },
  (table) => [primaryKey({ columns: [table.factory, table.agent] })],
);

export const runLearnings = pgTable('run_learnings', {
  runId: text()
    .primaryKey()
    .references(() => runs.id, { onDelete: 'cascade' }),
  learningIds: jsonb().$type<string[]>().notNull(),
});
