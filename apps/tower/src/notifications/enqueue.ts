import type { Notify } from '@layover/config';
import type { Db } from '@layover/db';
import { inbox } from '@layover/db/schema';
import { and, gt, inArray, isNull } from 'drizzle-orm';
import type { InboxItem } from '../engine/state.ts';
import type { Turn } from '../engine/turn.ts';
import type { World } from '../engine/world.ts';
import { loadReports } from '../itineraries/texts.ts';
import { noticeOfFinish, noticeOfItem, wantsItem } from './notice.ts';
import type { Delivery, Outbox } from './outbox.ts';

const echoMs = 3_600_000;

/** A factory's receivers that want something, or with null every factory's. Each address comes once. */
function receiversOf(world: World, name: string | null, wants: (notify: Notify) => boolean) {
  const factories = name === null ? [...world.factories.values()] : [world.factories.get(name) ?? []].flat();
  const all = factories.flatMap((factory) =>
    (factory.versionId === null ? [] : world.definitionOf(factory).notify)
      .filter(wants)
      .map(({ urlFrom }) => [urlFrom, { factory: factory.name, urlFrom }] as const),
  );
  return [...new Map(all).values()];
}

/**
 * Whether an item only brings back a cause that people were told of a moment ago. If a person settled a
 * request and it returns, they believe it mended, and are told. An incident is only ever dismissed.
 */
async function isEcho(tx: Db, item: InboxItem, now: number): Promise<boolean> {
  const isIncident = item.kind === 'incident';
  if (item.itineraryId !== null && !isIncident) return false;
  // A refused runner counts as paused for as long as one run probes it.
  const isProbe = item.kind === 'runner_paused';
  const keys = [item.key, item.key.replace(/^paused:/, 'refused:')];
  const byItself = isIncident || isProbe ? undefined : isNull(inbox.settledBy);
  return (
    (await tx.$count(inbox, and(gt(inbox.settledAt, now - echoMs), inArray(inbox.key, keys), byItself))) > 0
  );
}

/** Queues the messages that a turn calls for, in its own transaction. `opened` are its new inbox items. */
export async function enqueueNotices(outbox: Outbox, turn: Turn, tx: Db, opened: InboxItem[]): Promise<void> {
  const { world, now } = turn;
  const deliveries: Delivery[] = [];
  for (const item of opened) {
    const receivers = receiversOf(world, item.factory, (notify) => wantsItem(notify, item));
    if (receivers.length === 0 || (await isEcho(tx, item, now))) continue;
    deliveries.push(
      ...receivers.map(({ factory, urlFrom }) => ({ urlFrom, notice: noticeOfItem(item, factory) })),
    );
  }
  for (const itinerary of turn.moved) {
    if (itinerary.state !== 'finished') continue;
    const receivers = receiversOf(world, itinerary.factory, ({ on }) => on?.includes('finished') ?? false);
    if (receivers.length === 0) continue;
    const notice = noticeOfFinish(itinerary, (await loadReports(tx, itinerary.id)).at(-1), now);
    deliveries.push(...receivers.map(({ urlFrom }) => ({ urlFrom, notice })));
  }
  if (deliveries.length > 0) await outbox.add(tx, deliveries);
}
