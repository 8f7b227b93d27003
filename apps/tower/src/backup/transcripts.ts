import { type Heading, rowLine } from '@layover/db/backup';
import { runs } from '@layover/db/schema';
import { gt } from 'drizzle-orm';
import type { Tower } from '../context.ts';
import { chunkBytes, copiedSize, localSize, readLocal } from '../transcripts/bytes.ts';

const runsAtOnce = 1000;

export const transcriptHeading: Heading = {
  table: 'transcript_chunks',
  columns: ['run_id', 'start', 'content'],
};

async function* rowsOf(tower: Tower, runId: string): AsyncGenerator<string> {
  const size = await localSize(tower, runId);
  for (let start = size && (await copiedSize(tower, runId)); start < size; start += chunkBytes) {
    // Retention may have removed it since the snapshot.
    const content = await readLocal(tower, runId, start, Math.min(chunkBytes, size - start)).catch(
      (error) => {
        if (error.code !== 'ENOENT') throw error;
      },
    );
    if (!content) return;
    yield rowLine([runId, start, content]);
  }
}

/** What this Tower's files hold beyond the database's copy, as the rows that a Postgres server would have. */
export async function* transcriptRows(tower: Tower): AsyncGenerator<string> {
  for (let after: string | undefined = ''; after !== undefined; ) {
    const page: { id: string }[] = await tower.db
      .select({ id: runs.id })
      .from(runs)
      .where(gt(runs.id, after))
      .orderBy(runs.id)
      .limit(runsAtOnce);
    for (const { id } of page) yield* rowsOf(tower, id);
    after = page.at(-1)?.id;
  }
}
