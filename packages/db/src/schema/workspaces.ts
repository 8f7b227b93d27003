import { index, integer, jsonb, pgTable, primaryKey, text } from 'drizzle-orm/pg-core';
import { bytes } from './columns.ts';
import { itineraries, itineraryId } from './itineraries.ts';
import { runs, type TreeState } from './work.ts';

/** The working trees that Towers make. Any Tower can lay one out again from `saved`. */
export const trees = pgTable(
  'trees',
  {
    id: text().primaryKey(),
    /** The original trigger whose packs hold `saved`. */
    rootId: text()
      .notNull()
      .references(() => itineraries.id, { onDelete: 'cascade' }),
    branch: text().notNull(),
    base: jsonb().$type<TreeState>().notNull(),
    saved: jsonb().$type<TreeState>().notNull(),
  },
  (table) => [index().on(table.rootId)],
);

export interface DiffStat {
  files: number;
  insertions: number;
  deletions: number;
}

/** Where a run in a repository worked, and what it changed. */
export const runTrees = pgTable(
  'run_trees',
  {
    runId: text()
      .primaryKey()
      .references(() => runs.id, { onDelete: 'cascade' }),
    itineraryId: itineraryId(),
    kind: text({ enum: ['checkout', 'tree', 'snapshot'] }).notNull(),
    folder: text().notNull(),
    branch: text(),
    before: jsonb().$type<TreeState>().notNull(),
    after: jsonb().$type<TreeState>(),
    stat: jsonb().$type<DiffStat>(),
    /** Lines are null for a binary file. */
    files: jsonb().$type<{ path: string; insertions: number | null; deletions: number | null }[]>(),
    patch: text(),
    /** Why it has no diff, or why its work is not where people look for it. */
    trouble: text(),
  },
  (table) => [index().on(table.itineraryId)],
);

/** On a Postgres server, the git objects of saved trees. A pack leaves out what earlier ones of its root hold. */
export const treePacks = pgTable(
  'tree_packs',
  {
    rootId: text()
      .notNull()
      .references(() => itineraries.id, { onDelete: 'cascade' }),
    id: text().notNull(),
    part: integer().notNull(),
    commit: text().notNull(),
    content: bytes().notNull(),
  },
  (table) => [primaryKey({ columns: [table.rootId, table.id, table.part] })],
);
