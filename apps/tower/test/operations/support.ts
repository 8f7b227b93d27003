import { type Db, rows } from '@layover/db';
import { sql } from 'drizzle-orm';
import { expect } from 'vitest';
import { startCommand } from '../support/cli.ts';

export interface Where {
  dataDir: string;
  url?: string;
}

export const layoverAt = ({ dataDir, url }: Where, ...args: string[]) =>
  startCommand([...args, '--data-dir', dataDir], { env: { DATABASE_URL: url, HOME: dataDir } }).done;

export async function jsonAt(where: Where, ...args: string[]) {
  const { code, stdout, stderr } = await layoverAt(where, ...args, '--json');
  expect(code, stdout + stderr).toBe(0);
  return JSON.parse(stdout);
}

/** Every table's rows as sorted JSON, read in another way than a backup reads them. */
export async function tablesOf(db: Db): Promise<Record<string, string[]>> {
  const names = await rows<{ name: string }>(
    db,
    sql`select tablename::text as name from pg_tables where schemaname = 'public'`,
  );
  const tables: Record<string, string[]> = {};
  for (const { name } of names) {
    const found = await rows<{ row: string }>(
      db,
      sql`select to_jsonb(t)::text as row from ${sql.identifier(name)} t`,
    );
    tables[name] = found.map(({ row }) => row).sort();
  }
  return tables;
}
