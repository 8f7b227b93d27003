import { type Db, runText } from './db.ts';

const ownTransaction = /^\s*BEGIN;(?:\s*SET LOCAL \w+_timeout = \d+;)*(.*)COMMIT;\s*$/s;
const fetchesJobs = /^\s*WITH\s+next AS/;

/**
 * pg-boss's `db` option. Its own `fromDrizzle` hides the error codes that it acts on, and would let
 * a script's COMMIT end our transaction.
 */
export function jobsAdapter(db: Db) {
  return {
    async executeSql(text: string, values: unknown[] = []) {
      // A fetch has no values, and takes longer to plan than to run.
      if (fetchesJobs.test(text)) return { rows: await runText(db, text, values, true) };
      // Without its BEGIN and COMMIT a script is still atomic, and joins our transaction if there is one.
      return { rows: await runText(db, ownTransaction.exec(text)?.[1] ?? text, values) };
    },
  };
}
