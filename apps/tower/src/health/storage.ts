import { statfs } from 'node:fs/promises';
import { rows } from '@layover/db';
import { sql } from 'drizzle-orm';
import type { Tower } from '../context.ts';
import { type Finding, findingsAbout } from './finding.ts';

const { ok, warning, error } = findingsAbout('storage');
const gigabyte = 1e9;
const largestSkewMs = 5000;

const sizeOf = (bytes: number): string =>
  bytes < gigabyte ? `${Math.round(bytes / 1e6)} MB` : `${(bytes / gigabyte).toFixed(1)} GB`;

export async function checkDisk(folder: string): Promise<Finding> {
  const { bavail, bsize } = await statfs(folder);
  const free = bavail * bsize;
  const message = `The disk of ${folder} has ${sizeOf(free)} free.`;
  if (free >= 5 * gigabyte) return ok(message);
  const fix = 'Free some space, or shorten `retention` and `keep`.';
  return (free < gigabyte ? error : warning)(message, fix);
}

export async function checkDatabase({ db, databaseKind }: Tower): Promise<Finding[]> {
  const asked = Date.now();
  const [facts] = await rows<{ bytes: number; at: Date; syncs: boolean; writes: boolean }>(
    db,
    sql`select pg_database_size(current_database()) as bytes, now() as at,
          current_setting('fsync') = 'on' and current_setting('synchronous_commit') <> 'off' as syncs,
          current_setting('transaction_read_only') = 'off' as writes`,
  );
  const { bytes, at, syncs, writes } = facts as NonNullable<typeof facts>;
  const skewMs = Math.max(asked - at.getTime(), at.getTime() - Date.now());
  const name = databaseKind === 'server' ? 'Postgres server' : 'embedded database';
  return [
    writes
      ? ok(`The ${name} answers, and holds ${sizeOf(bytes)}.`)
      : error(`The ${name} is read-only.`, 'Point DATABASE_URL at the primary server.'),
    !syncs &&
      warning(
        'Postgres confirms commits before they are on disk, so a power cut can lose work.',
        'Set fsync and synchronous_commit to on.',
      ),
    skewMs > largestSkewMs &&
      warning(
        `This machine's clock is ${Math.round(skewMs / 1000)} s away from the database's.`,
        'Synchronize both clocks, as with NTP.',
      ),
  ].filter((finding) => finding !== false);
}
