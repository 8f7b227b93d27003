import { open, stat } from 'node:fs/promises';
import { transcriptChunks } from '@layover/db/schema';
import { and, desc, eq, gt, lt, sql } from 'drizzle-orm';
import type { Tower } from '../context.ts';
import { transcriptPath } from '../runs/folder.ts';

/** The most that one row of a transcript's copy holds. Larger ones linger in the heap as hex, once sent. */
export const chunkBytes = 32 * 1024;

export interface TranscriptBytes {
  size: number;
  read(start: number, length: number): Promise<Buffer>;
}

export async function readLocal(
  { dataDir }: Tower,
  runId: string,
  start: number,
  length: number,
): Promise<Buffer> {
  const file = await open(transcriptPath(dataDir, runId));
  try {
    const { buffer, bytesRead } = await file.read(Buffer.allocUnsafe(length), 0, length, start);
    return buffer.subarray(0, bytesRead);
  } finally {
    await file.close();
  }
}

export async function copiedSize({ db }: Tower, runId: string): Promise<number> {
  const { start, content } = transcriptChunks;
  const [last] = await db
    .select({ end: sql<number>`${start} + octet_length(${content})` })
    .from(transcriptChunks)
    .where(eq(transcriptChunks.runId, runId))
    .orderBy(desc(start))
    .limit(1);
  return last?.end ?? 0;
}

async function readCopy({ db }: Tower, runId: string, from: number, length: number): Promise<Buffer> {
  const { start } = transcriptChunks;
  const chunks = await db
    .select()
    .from(transcriptChunks)
    .where(and(eq(transcriptChunks.runId, runId), gt(start, from - chunkBytes), lt(start, from + length)))
    .orderBy(start);
  const skipped = from - (chunks[0]?.start ?? from);
  return Buffer.concat(chunks.map(({ content }) => content)).subarray(skipped, skipped + length);
}

export const localSize = ({ dataDir }: Tower, runId: string): Promise<number> =>
  stat(transcriptPath(dataDir, runId)).then(
    ({ size }) => size,
    () => 0,
  );

/** A run's transcript as it is now: this Tower's file if it has one, else the copy in the database. */
export async function openTranscript(tower: Tower, runId: string): Promise<TranscriptBytes> {
  const local = await localSize(tower, runId);
  const size = local || (await copiedSize(tower, runId));
  const source = local ? readLocal : readCopy;
  return {
    size,
    read: async (start, length) =>
      start < size ? source(tower, runId, start, Math.min(length, size - start)) : Buffer.alloc(0),
  };
}
