import { sql } from 'drizzle-orm';
import { type Db, rows } from '../db.ts';

/** Does the work of autovacuum and the checkpointer, which PGlite lacks. It costs little when none is due. */
export async function maintain(db: Db): Promise<void> {
  // The thresholds are autovacuum's, so the work follows the changes and not the size of the history.
  const tables = await rows<{ name: string }>(
    db,
    sql`
      select oid::regclass::text as name from pg_class
      where relkind in ('r', 't') and (
        pg_stat_get_dead_tuples(oid) > 50 + 0.2 * reltuples
        or (relkind = 'r' and pg_stat_get_mod_since_analyze(oid) > 50 + 0.1 * reltuples
          and oid <> 'pg_statistic'::regclass)
        or age(relfrozenxid) > 200000000
      )`,
  );
  for (const { name } of tables) await db.execute(sql.raw(`vacuum (analyze) ${name}`));

  const due = await rows(
    db,
    sql`
      select 1 from pg_control_checkpoint(), pg_wal_lsn_diff(pg_current_wal_lsn(), redo_lsn) as written
      where written > pg_size_bytes('16MB')`,
  );
  if (due.length > 0) await db.execute(sql`checkpoint`);
}
