import { toUsd } from '@layover/config';
import { itineraries } from '@layover/db/schema';
import { and, eq, isNull } from 'drizzle-orm';
import { type Actor, audit } from '../accounts/actor.ts';
import type { Tower } from '../context.ts';
import { extend, type Grant } from '../money/extend.rules.ts';
import { retry, steer } from '../recovery/intervene.rules.ts';
import { cancelFlight, cancelItinerary, cancelRun } from './close.rules.ts';
import { findFlight, findItinerary, findRun } from './find.ts';

/** What people do to work. Each answers with the itinerary that it touched. */
interface Acted {
  itineraryId: string;
}

/** Cancels an itinerary, a run, a flight or a Layover, whichever the id names. */
export const cancel = ({ engine }: Tower, actor: Actor, id: string): Promise<Acted> =>
  engine.transact(async (transaction) => {
    const { turn } = transaction;
    const itinerary = await findItinerary(transaction, id);
    if (id === itinerary.id) cancelItinerary(turn, itinerary, actor.name);
    else if (id.startsWith('run_')) cancelRun(turn, await findRun(transaction, id), actor.name);
    else cancelFlight(turn, await findFlight(transaction, id), actor.name);
    audit(turn, actor, 'cancel', { factory: itinerary.factory, subject: id });
    return { itineraryId: itinerary.id };
  });

export const extendRails = ({ engine }: Tower, actor: Actor, id: string, grant: Grant): Promise<Acted> =>
  engine.transact(async (transaction) => {
    const { turn, tx, load } = transaction;
    const itinerary = await findItinerary(transaction, id);
    if (grant.spawns) {
      const waiting = and(eq(itineraries.rootId, itinerary.rootId), isNull(itineraries.endedAt));
      await load(
        (await tx.select({ id: itineraries.id }).from(itineraries).where(waiting)).map((row) => row.id),
      );
    }
    extend(turn, itinerary, grant);
    const { fuel, ...counts } = grant;
    const detail = { ...counts, fuelUsd: fuel && toUsd(fuel) };
    audit(turn, actor, 'extend', { factory: itinerary.factory, subject: itinerary.id, detail });
    return { itineraryId: itinerary.id };
  });

export const steerRun = ({ engine }: Tower, actor: Actor, id: string, instruction: string): Promise<Acted> =>
  engine.transact(async (transaction) => {
    const run = await findRun(transaction, id);
    steer(transaction.turn, run, actor.name, instruction);
    audit(transaction.turn, actor, 'steer', { factory: run.factory, subject: id });
    return { itineraryId: run.itineraryId };
  });

export const retryRun = (
  { engine }: Tower,
  actor: Actor,
  id: string,
  options: { latest?: boolean },
): Promise<Acted> =>
  engine.transact(async (transaction) => {
    const run = await findRun(transaction, id);
    retry(transaction.turn, run, options);
    audit(transaction.turn, actor, 'retry', { factory: run.factory, subject: id, detail: options });
    return { itineraryId: run.itineraryId };
  });
