import { sql } from 'drizzle-orm';
import { type Db, rows } from '../db.ts';

export interface Table {
  name: string;
  /** In order, without those that Postgres computes. */
  columns: { name: string; type: string; sequence: string | null }[];
}

export const quoted = (name: string): string => `"${name.replaceAll('"', '""')}"`;

/** Asks Postgres and not the schema's code, so that no table can be forgotten and an older schema works too. */
export const listTables = (db: Db): Promise<Table[]> =>
  rows<Table>(
    db,
    sql`select relname::text as name, json_agg(json_build_object(
            'name', attname, 'type', format_type(atttypid, atttypmod),
            'sequence', pg_get_serial_sequence(attrelid::regclass::text, attname)) order by attnum) as columns
        from pg_class join pg_attribute on attrelid = pg_class.oid
        where relnamespace = 'public'::regnamespace and relkind = 'r'
          and attnum > 0 and not attisdropped and attgenerated = ''
        group by relname order by relname`,
  );
