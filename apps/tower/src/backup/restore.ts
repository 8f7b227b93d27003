import { type DatabaseOptions, type Db, lockFolder } from '@layover/db';
import { restoreDatabase } from '@layover/db/backup';
import { runs, runTrees, towers } from '@layover/db/schema';
import { and, inArray, isNull, sql } from 'drizzle-orm';
import { ensureIdentity } from '../tower-files.ts';
import { readBatches, verify } from './file.ts';
import { messageHeading, queueMessages } from './messages.ts';

/**
 * Makes the runs that were live this Tower's own leftovers, which it settles as it starts. With no machine and
 * no open tree, that touches neither a process nor a folder of the Tower that may still be running them.
 */
async function adoptLiveRuns(tx: Db, towerId: string): Promise<number> {
  const isLive = inArray(runs.status, ['starting', 'running']);
  const trouble = 'It was live when a backup was taken, so its changes since its last save are not here.';
  await tx
    .update(runTrees)
    .set({ after: sql`${runTrees.before}`, trouble })
    .where(
      and(
        isNull(runTrees.after),
        inArray(runTrees.runId, tx.select({ id: runs.id }).from(runs).where(isLive)),
      ),
    );
  const adopted = await tx
    .update(runs)
    .set({ status: 'running', towerId, machineId: null, process: null, tokenHash: null, jobId: null })
    .where(isLive)
    .returning({ id: runs.id });
  return adopted.length;
}

/** Restores a backup into an empty database. The file is read through before anything is opened. */
export async function restoreBackup(file: string, target: DatabaseOptions) {
  const { migrations, ...contents } = await verify(file);
  const messages: string[] = [];
  let interrupted = 0;
  async function* batches() {
    for await (const batch of readBatches(file)) {
      if (batch.table === messageHeading.table) messages.push(...batch.lines);
      else yield batch;
    }
  }
  async function finish(tx: Db): Promise<void> {
    await tx.delete(towers);
    interrupted = await adoptLiveRuns(tx, ensureIdentity(target.dataDir).id);
    if (messages.length > 0) await queueMessages(tx, messages);
  }
  const lock = await lockFolder(target.dataDir);
  await restoreDatabase(target, { migrations, batches: batches(), finish }).finally(lock.release);
  return { ...contents, interrupted };
}
