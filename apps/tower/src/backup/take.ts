import { Readable, type Writable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { createGzip } from 'node:zlib';
import { appliedMigrations, dumpTables } from '@layover/db/backup';
import manifest from '../../package.json' with { type: 'json' };
import type { Tower } from '../context.ts';
import { format, type Header } from './file.ts';
import { messageHeading, messageRows } from './messages.ts';
import { transcriptHeading, transcriptRows } from './transcripts.ts';
import { packHeading, treeRows } from './trees.ts';

const line = (value: object): string => `${JSON.stringify(value)}\n`;

/** `tower.db` is the snapshot. Files are read after it was taken, so they hold at least what it names. */
async function* contentsOf(tower: Tower): AsyncGenerator<string> {
  const migrations = await appliedMigrations(tower.db);
  const takenAt = new Date(tower.now()).toISOString();
  yield line({ format, release: manifest.version, migrations, takenAt } satisfies Header);
  yield* dumpTables(tower.db);
  yield line(messageHeading);
  yield* messageRows(tower.db);
  yield line(transcriptHeading);
  yield* transcriptRows(tower);
  yield line(packHeading);
  yield* treeRows(tower);
  yield line({ end: true });
}

/** Writes a backup as fast as `open()`'s stream takes it. That is opened once the snapshot is ready, and is not ended. */
export const takeBackup = (tower: Tower, open: () => Writable, signal: AbortSignal): Promise<void> =>
  tower.withSnapshot((db) =>
    pipeline(
      Readable.from(contentsOf({ ...tower, db }), { highWaterMark: 1 }),
      createGzip({ level: 3 }),
      open(),
      {
        signal,
        end: false,
      },
    ),
  );
