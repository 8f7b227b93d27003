import { transcriptChunks } from '@layover/db/schema';
import { sql } from 'drizzle-orm';
import type { Tower } from '../context.ts';
import { chunkBytes, readLocal } from './bytes.ts';

const gatherMs = 100;

/** Copies a transcript into the database as it grows, so that any Tower can serve it. */
export function copyTranscript(tower: Tower, runId: string, from = 0) {
  let copied = from;
  let written = from;
  let copying = Promise.resolve();
  let timer: NodeJS.Timeout | undefined;

  async function catchUp(): Promise<void> {
    // One buffer serves a whole backlog.
    const buffer = Buffer.allocUnsafe(chunkBytes);
    while (copied < written) {
      const content = await readLocal(tower, runId, copied, Math.min(chunkBytes, written - copied), buffer);
      if (content.length === 0) return;
      // After a commit whose answer was lost, the same place is written again, perhaps with more.
      await tower.db
        .insert(transcriptChunks)
        .values({ runId, start: copied, content })
        .onConflictDoUpdate({
          target: [transcriptChunks.runId, transcriptChunks.start],
          set: { content: sql`excluded.content` },
        });
      copied += content.length;
    }
  }

  function flush(): Promise<void> {
    clearTimeout(timer);
    timer = undefined;
    const attempt = copying.then(catchUp);
    copying = attempt.catch(() => {});
    return attempt;
  }

  return {
    upTo(totalBytes: number): void {
      written = totalBytes;
      // What fails now goes with the next output, or at the end.
      timer ??= setTimeout(() => flush().catch(() => {}), gatherMs);
    },
    finish: flush,
  };
}
