import { randomUUID } from 'node:crypto';
import { type Db, jobsAdapter, rows } from '@layover/db';
import { sql } from 'drizzle-orm';
import type { JobWithMetadata, PgBoss } from 'pg-boss';
import type { Notice } from './notice.ts';

export const outboxChannel = 'layover_notifications';
export const outboxQueue = 'notifications';
const batchSize = 20;

/** It names the variable that holds the URL. The URL itself is a secret, and is never stored. */
export interface Delivery {
  urlFrom: string;
  notice: Notice;
}

export type DeliveryJob = JobWithMetadata<Delivery>;

/** The messages that have yet to be delivered, as pg-boss jobs. */
export class Outbox {
  private constructor(
    private readonly boss: PgBoss,
    private readonly db: Db,
  ) {}

  static async open(boss: PgBoss, db: Db): Promise<Outbox> {
    // From 2 s, doubling to ten minutes: over three days in all, which outlasts a weekend.
    const retries = { retryDelay: 2, retryBackoff: true, retryDelayMax: 600, retryLimit: 450 };
    await boss.createQueue(outboxQueue, { ...retries, expireInSeconds: 60, retentionSeconds: 90 * 86_400 });
    // Fills pg-boss's cache, which it would otherwise do from inside one of our transactions.
    await boss.findJobs(outboxQueue, { id: randomUUID() });
    return new Outbox(boss, db);
  }

  async add(tx: Db, deliveries: Delivery[]): Promise<void> {
    await this.boss.insert(
      outboxQueue,
      deliveries.map((data) => ({ data })),
      { db: jobsAdapter(tx) },
    );
    await tx.execute(sql`select pg_notify(${outboxChannel}::text, '')`);
  }

  take(): Promise<DeliveryJob[]> {
    return this.boss.fetch<Delivery>(outboxQueue, { batchSize, includeMetadata: true });
  }

  async remove({ id }: DeliveryJob): Promise<void> {
    await this.boss.deleteJob(outboxQueue, id);
  }

  async retryLater({ id }: DeliveryJob): Promise<void> {
    await this.boss.fail(outboxQueue, id);
  }

  /** Frees what a dead Tower had taken, and gives the time until there is more to do. Null if nothing waits. */
  async nextInMs(): Promise<number | null> {
    const [next] = await rows<{ active: boolean; ms: number }>(
      this.db,
      sql`select state = 'active' as active, (1000 * extract(epoch from
            case when state = 'active' then started_on + make_interval(secs => expire_seconds) else start_after end - now()
          ))::float8 as ms
          from pgboss.job where name = ${outboxQueue} and state <= 'active' order by ms limit 1`,
    );
    if (next?.active && next.ms <= 0) await this.boss.supervise(outboxQueue);
    return next?.ms ?? null;
  }
}
