import { bigserial, index, jsonb, pgTable, text } from 'drizzle-orm/pg-core';
import { runs } from './work.ts';

/** A conversation that an agent CLI keeps, at one moment. */
export interface Conversation {
  id: string;
  /** The working folder of its latest run. */
  cwd: string;
  /** What it has used in all, for a CLI whose figures include earlier runs. */
  total?: {
    tokens: [model: string, { input: number; output: number; cacheRead: number; cacheWrite: number }][];
    usd?: number;
    credits?: number;
  };
  /** The CLI could not continue it. */
  isLost?: boolean;
}

/** One row for each run of a resident agent. A CLI keeps a conversation on one machine, so each Tower has its own. */
export const conversations = pgTable(
  'conversations',
  {
    runId: text()
      .primaryKey()
      .references(() => runs.id, { onDelete: 'cascade' }),
    ordinal: bigserial({ mode: 'number' }),
    /** The Tower, the factory, the agent and its runner. */
    resident: text().notNull(),
    cwd: text().notNull(),
    /** Null if the run began afresh. */
    before: jsonb().$type<Conversation>(),
    after: jsonb().$type<Conversation>(),
  },
  (table) => [index().on(table.resident, table.ordinal)],
);
