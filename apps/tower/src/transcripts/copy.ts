import { closeSync, openSync, readSync } from 'node:fs';
import { setImmediate } from 'node:timers/promises';
import type { Db } from '@layover/db';
import type { Tower } from '../context.ts';
import { saveChunks } from '../engine/save.ts';
import type { Chunk } from '../engine/turn.ts';
import { transcriptPath } from '../runs/folder.ts';
import { chunkBytes } from './bytes.ts';

const beatMs = 100;
const runsPerBeat = 50;

/** Copies are made on a common beat, so that they share a statement. With many runs, each skips more beats. */
const delayMsAmong = (runs: number): number =>
  beatMs * (1 + Math.ceil(runs / runsPerBeat)) - (Date.now() % beatMs);

const batches = new WeakMap<Db, { chunks: Chunk[]; saved: Promise<void> }>();

/** Stores a chunk together with all others of the same moment. */
function store(db: Db, chunk: Chunk): Promise<void> {
  const chunks: Chunk[] = [];
  const batch = batches.get(db) ?? {
    chunks,
    saved: setImmediate().then(() => {
      batches.delete(db);
      return saveChunks(db, chunks);
    }),
  };
  batches.set(db, batch);
  batch.chunks.push(chunk);
  return batch.saved;
}

/** Copies a transcript into the database as it grows, so that any Tower can serve it. */
export function copyTranscript(tower: Tower, runId: string, from = 0) {
  let copied = from;
  let written = from;
  let copying = Promise.resolve();
  let timer: NodeJS.Timeout | undefined;

  const newBuffer = () => Buffer.allocUnsafe(Math.min(chunkBytes, Math.max(0, written - copied)));

  /** What has just been written is still in memory, where reading costs less than a trip to a thread. */
  function nextChunk(buffer = newBuffer()): Chunk | undefined {
    if (copied >= written) return undefined;
    const file = openSync(transcriptPath(tower.dataDir, runId), 'r');
    try {
      const length = readSync(file, buffer, 0, Math.min(buffer.length, written - copied), copied);
      return length > 0 ? { runId, start: copied, content: buffer.subarray(0, length) } : undefined;
    } finally {
      closeSync(file);
    }
  }

  /** Copies until at most `spare` bytes are left. */
  function flush(spare: number): Promise<void> {
    clearTimeout(timer);
    timer = undefined;
    const attempt = copying.then(async () => {
      // One buffer serves a whole backlog.
      const buffer = newBuffer();
      for (const goal = written - spare; copied < goal; ) {
        const chunk = nextChunk(buffer);
        if (!chunk) return;
        await store(tower.db, chunk);
        copied += chunk.content.length;
      }
    });
    copying = attempt.catch(() => {});
    return attempt;
  }

  return {
    upTo(totalBytes: number): void {
      written = totalBytes;
      // What fails now goes with the next output, or at the end.
      timer ??= setTimeout(() => flush(0).catch(() => {}), delayMsAmong(tower.supervisor.size));
    },
    finish: () => flush(0),
    /** Copies all but a last chunk, which it returns for the caller to store. */
    allButLast: () => flush(chunkBytes).then(() => nextChunk()),
  };
}
