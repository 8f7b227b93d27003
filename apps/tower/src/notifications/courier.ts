import type { Database } from '@layover/db';
import type { Tower } from '../context.ts';
import type { Concern } from '../engine/state.ts';
import { troubleKey } from './notice.ts';
import { type DeliveryJob, type Outbox, outboxChannel } from './outbox.ts';
import { post, type Undelivered } from './post.ts';

/** About a minute of failures. */
const retriesWorthTelling = 4;
const shortestNapMs = 100;
const napAfterFaultMs = 2000;

function troubleWith(
  { data, retryCount, retryLimit }: DeliveryJob,
  { cause, lasting }: Undelivered,
): Concern | undefined {
  const { urlFrom, notice } = data;
  const { factory } = notice.data;
  const about = { factory, subject: urlFrom, category: 'notification' };
  if (retryCount >= retryLimit) {
    const summary = `A message to ${urlFrom} was given up after three days.`;
    return { ...about, key: `notify-lost:${factory}:${urlFrom}`, kind: 'incident', summary, detail: cause };
  }
  if (retryCount !== retriesWorthTelling && !(lasting && retryCount === 0)) return undefined;
  return {
    ...about,
    key: troubleKey(factory, urlFrom),
    kind: 'help',
    summary: `Messages to ${urlFrom} are not getting through.`,
    detail: `${cause} Each is tried for three days, and this request goes once one arrives.`,
  };
}

async function deliver(tower: Tower, outbox: Outbox, job: DeliveryJob, hurry: AbortSignal): Promise<void> {
  const { engine, log } = tower;
  const { urlFrom, notice } = job.data;
  const { factory } = notice.data;
  // A receiver that the active version no longer names gets nothing more.
  const notify = await engine.read((world) =>
    world.definitionOf(world.factory(factory)).notify.find((each) => each.urlFrom === urlFrom),
  );
  const failure = notify && (await post(tower, notify, { id: job.id, notice }, hurry));
  if (!failure) {
    await outbox.remove(job);
    await engine.decide((turn) => turn.records.inbox.push({ settle: troubleKey(factory, urlFrom) }));
    return;
  }
  const raise = troubleWith(job, failure);
  if (raise) await engine.decide((turn) => turn.records.inbox.push({ raise }));
  await outbox.retryLater(job);
  log[job.retryCount === 0 ? 'warn' : 'debug'](
    { factory, to: urlFrom, cause: failure.cause },
    'A message was not delivered',
  );
}

/**
 * Delivers what is in the outbox. While that is empty it sets no timer and asks the database nothing.
 * The function returned sends one last batch, unless `hurry` has aborted, and stops.
 */
export async function startCourier(
  tower: Tower,
  database: Database,
  outbox: Outbox,
  hurry: AbortSignal,
): Promise<() => Promise<void>> {
  let timer: NodeJS.Timeout | undefined;
  let rounds = Promise.resolve();
  let isCalled = false;
  let isStopped = false;

  async function round(): Promise<void> {
    isCalled = false;
    clearTimeout(timer);
    if (hurry.aborted) return;
    let napMs: number | null;
    try {
      const sending = (await outbox.take()).map((job) => deliver(tower, outbox, job, hurry));
      await Promise.allSettled(sending);
      await Promise.all(sending);
      napMs = await outbox.nextInMs();
    } catch (err) {
      tower.log.debug({ err }, 'The outbox will be looked at again');
      napMs = napAfterFaultMs;
    }
    if (napMs !== null && !isStopped) timer = setTimeout(call, Math.max(napMs, shortestNapMs));
  }

  function call(): void {
    if (isCalled || isStopped) return;
    isCalled = true;
    rounds = rounds.then(round);
  }

  await database.listen(outboxChannel, call, call);
  call();
  return () => {
    call();
    isStopped = true;
    return rounds;
  };
}
