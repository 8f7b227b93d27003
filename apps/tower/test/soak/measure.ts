import { lstatSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { rows } from '@layover/db';
import { sql } from 'drizzle-orm';
import type { Tower } from '../../src/context.ts';
import { git } from './factory.ts';

/** What retention leaves alone. */
export const keptTables = ['audit', 'daily_costs', 'document_entries'];

export interface Sample {
  /** Since the start, on the Tower's clock. */
  ms: number;
  /** How many have started so far. */
  processes: number;
  values: Record<string, number>;
}

const megabytes = (bytes: number) => Math.round(bytes / 1e4) / 100;

function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch {
    return [];
  }
}

function bytesIn(path: string, skip?: RegExp): number {
  const stat = skip?.test(path) ? undefined : lstatSync(path, { throwIfNoEntry: false });
  const inner = stat?.isDirectory() ? namesIn(path) : [];
  return inner.reduce((sum, name) => sum + bytesIn(join(path, name), skip), (stat?.blocks ?? 0) * 512);
}

async function measureDatabase({ db }: Tower): Promise<Sample['values']> {
  const tables = await rows<{ name: string; bytes: number }>(
    db,
    sql`select oid::regclass::text as name, pg_total_relation_size(oid) as bytes from pg_class
        where relkind = 'r' and relnamespace::regnamespace::text in ('public', 'pgboss') order by 1`,
  );
  const values: Sample['values'] = {};
  for (const { name } of tables) {
    const [row] = await rows<{ count: number }>(db, sql.raw(`select count(*) from ${name}`));
    values[`${keptTables.includes(name) ? 'kept: ' : ''}rows of ${name}`] = row!.count;
  }
  const [whole] = await rows<{ bytes: number }>(
    db,
    sql`select pg_database_size(current_database()) as bytes`,
  );
  const kept = tables
    .filter(({ name }) => keptTables.includes(name))
    .reduce((sum, { bytes }) => sum + bytes, 0);
  return { ...values, 'database MB': megabytes(whole!.bytes - kept), 'kept: database MB': megabytes(kept) };
}

export async function measure(tower: Tower, repository: string): Promise<Sample['values']> {
  const { dataDir } = tower;
  const homes = namesIn(join(dataDir, 'workspaces')).map((name) => join(dataDir, 'workspaces', name));
  const gitDirs = [join(repository, '.git'), ...homes.map((home) => join(home, 'store.git'))];
  const total = (count: (gitDir: string) => number) =>
    gitDirs.reduce((sum, gitDir) => sum + count(gitDir), 0);
  const linesOf = (...args: string[]) => total((gitDir) => git(gitDir, ...args).split('\n').length - 1);
  const database = await measureDatabase(tower);
  globalThis.gc!();
  const { heapUsed, rss } = process.memoryUsage();
  return {
    'heap MB': megabytes(heapUsed),
    'resident MB': megabytes(rss),
    'file handles': readdirSync('/dev/fd').length,
    'data folder MB': megabytes(bytesIn(dataDir, /\/(database|store\.git\/objects)$/)),
    'database log MB': megabytes(bytesIn(join(dataDir, 'database/pgdata/pg_wal'))),
    'git refs': linesOf('for-each-ref'),
    'git objects in use': linesOf('rev-list', '--all', '--objects'),
    // Git packs and frees objects by its own thresholds, and by the real clock.
    'kept: git objects MB': megabytes(total((gitDir) => bytesIn(join(gitDir, 'objects')))),
    ...database,
  };
}
