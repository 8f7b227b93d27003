import { randomUUID } from 'node:crypto';
import { type Db, jobsAdapter } from '@layover/db';
import { PgBoss } from 'pg-boss';
import type { Logger } from 'pino';
import { isLive } from '../engine/state.ts';
import type { Turn } from '../engine/turn.ts';

export const heartbeatSeconds = 10;
const daySeconds = 86_400;
const runQueue = 'runs';
const lapsedQueue = 'lapsed-runs';

interface RunJob {
  runId: string;
}

/** A run's job is a Tower's claim on it and no more. It is never retried: what follows is for the rules. */
export class Jobs {
  private constructor(readonly boss: PgBoss) {}

  static async open(db: Db, log: Logger): Promise<Jobs> {
    const boss = new PgBoss({
      db: jobsAdapter(db),
      // Only a Tower that has been awake and connected for a while may judge, so it calls `supervise` itself.
      supervise: false,
      schedule: false,
      registerInstance: false,
      monitorIntervalSeconds: 1,
      monitorVacuum: false,
      reindex: false,
      openTelemetry: { enabled: false },
    });
    boss.on('error', (err) => log.debug({ err }, 'pg-boss met an error'));
    await boss.start();
    const retentionSeconds = 3650 * daySeconds;
    await boss.createQueue(lapsedQueue, { retentionSeconds, retryLimit: 1000, heartbeatSeconds });
    await boss.createQueue(runQueue, {
      retentionSeconds,
      retryLimit: 0,
      heartbeatSeconds,
      expireInSeconds: 14 * daySeconds,
      deadLetter: lapsedQueue,
    });
    // Fills pg-boss's cache, which it would otherwise do from inside one of our transactions.
    for (const queue of [runQueue, lapsedQueue]) await boss.findJobs(queue, { id: randomUUID() });
    return new Jobs(boss);
  }

  /**
   * Gives each new run its job, deletes those of ended runs, and takes up to `room` jobs. It resolves
   * once that is on its way, in the turn's own transaction. `taken` is the answer: the runs of those jobs.
   */
  async exchange(turn: Turn, tx: Db, room: number): Promise<{ taken: Promise<string[]> }> {
    const db = jobsAdapter(tx);
    const writes: Promise<unknown>[] = [];
    await this.#follow(turn, {
      // No write's result is needed, and a connection runs statements in the order sent.
      async executeSql(text, values) {
        writes.push(db.executeSql(text, values));
        return { rows: [{ count: 0 }] };
      },
    });
    const taking =
      room > 0 ? this.boss.fetch<RunJob>(runQueue, { batchSize: room, ignoreStartAfter: true, db }) : [];
    const taken = Promise.all([taking, ...writes]).then(([jobs]) => jobs.map(({ data }) => data.runId));
    // The caller may fail before it comes to wait for this.
    taken.catch(() => {});
    return { taken };
  }

  async #follow(turn: Turn, db: ReturnType<typeof jobsAdapter>): Promise<void> {
    const admitted = [...turn.runs].filter((run) => isLive(run) && run.jobId === null);
    const ended = [...turn.runs].filter((run) => !isLive(run) && run.jobId !== null);
    if (ended.length > 0)
      await this.boss.deleteJob(
        runQueue,
        ended.map(({ jobId }) => jobId as string),
        { db },
      );
    for (const run of ended) turn.setRun(run, { jobId: null });
    for (const run of admitted) turn.setRun(run, { jobId: randomUUID() });
    const jobs = admitted.map(({ id, jobId }) => ({ id: jobId as string, data: { runId: id } }));
    if (jobs.length > 0) await this.boss.insert(runQueue, jobs, { db });
  }

  async beat(jobIds: string[]): Promise<void> {
    if (jobIds.length > 0) await this.boss.touch(runQueue, jobIds);
  }

  /** Hands over the runs whose heartbeat has lapsed. If `settle` fails, or this Tower dies, they come again. */
  async settleLapsed(settle: (runIds: string[]) => Promise<void>): Promise<void> {
    await this.boss.supervise();
    const jobs = await this.boss.fetch<RunJob>(lapsedQueue, { batchSize: 1000 });
    if (jobs.length === 0) return;
    await settle(jobs.map(({ data }) => data.runId));
    await this.boss.deleteJob(
      lapsedQueue,
      jobs.map(({ id }) => id),
    );
  }

  close(): Promise<void> {
    return this.boss.stop({ close: false, graceful: false });
  }
}
