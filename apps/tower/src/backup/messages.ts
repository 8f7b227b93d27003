import { type Db, runText } from '@layover/db';
import { type Heading, rowLine } from '@layover/db/backup';
import { pino } from 'pino';
import { Outbox, outboxQueue } from '../notifications/outbox.ts';
import { Jobs } from '../runs/jobs.ts';

const messagesAtOnce = 200;

/** pg-boss's tables change with its releases, so a backup holds only what it takes to queue each message again. */
export const messageHeading: Heading = { table: 'undelivered messages', columns: ['id', 'data'] };

export async function* messageRows(snapshot: Db): AsyncGenerator<string> {
  for (let after: unknown = ''; after !== undefined; ) {
    const page = await runText(
      snapshot,
      `select id::text, data::text from pgboss.job where name = $1 and state < 'completed' and id::text > $2
       order by 1 limit ${messagesAtOnce}`,
      [outboxQueue, after],
    );
    for (const { id, data } of page) yield rowLine([id, data]);
    after = page.at(-1)?.id;
  }
}

/** Each keeps its id, by which a receiver knows one that it has had. */
export async function queueMessages(tx: Db, lines: string[]): Promise<void> {
  const jobs = await Jobs.open(tx, pino({ enabled: false }));
  try {
    await Outbox.open(jobs.boss, tx);
    const messages = lines.map((line) => JSON.parse(line) as [string, string]);
    await jobs.boss.insert(
      outboxQueue,
      messages.map(([id, data]) => ({ id, data: JSON.parse(data) })),
    );
  } finally {
    await jobs.close();
  }
}
