import type { Database, Db } from '@layover/db';
import { sql } from 'drizzle-orm';
import type { Tower } from '../context.ts';
import { every } from '../time/every.ts';

const channel = 'layover_revocations';
const lookEveryMs = 250;

/** Once `tx` commits, every Tower checks its subscribers' logins and tokens again. */
export const announceRevocation = (tx: Db) => tx.execute(sql`select pg_notify(${channel}::text, '')`);

/** Checks a credential, and gives the time when it next needs checking, if ever. */
type Check = () => Promise<number | null>;

export interface Revocations {
  /** Calls `check` now, when it is due and after each revocation. It returns the function that stops this. */
  watch(check: Check): () => void;
}

export async function watchRevocations({ now, closing }: Tower, database: Database): Promise<Revocations> {
  const dueTimes = new Map<Check, number | null>();

  async function run(check: Check): Promise<void> {
    dueTimes.set(check, null);
    // A check that the database failed stays due.
    const next = await check().catch(() => 0);
    if (dueTimes.has(check) && dueTimes.get(check) !== 0) dueTimes.set(check, next);
  }
  const runAll = () => {
    for (const check of dueTimes.keys()) void run(check);
  };

  await database.listen(channel, runAll, runAll);
  const stop = every(lookEveryMs, async () => {
    for (const [check, dueAt] of dueTimes) if (dueAt !== null && dueAt <= now()) void run(check);
  });
  closing.addEventListener('abort', stop);
  return {
    watch(check) {
      // A revocation may have come since the request was let in.
      void run(check);
      return () => dueTimes.delete(check);
    },
  };
}
