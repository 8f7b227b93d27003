import { itineraries } from '@layover/db/schema';
import { and, eq, inArray, isNull } from 'drizzle-orm';
import { audit } from '../accounts/actor.ts';
import type { Tower } from '../context.ts';
import type { Transaction } from '../engine/engine.ts';
import type { Flight } from '../engine/state.ts';
import type { Turn } from '../engine/turn.ts';
import { chooseFactory } from '../factories/choose.ts';
import { recallKey, rememberKey } from './keys.ts';
import { fencedTopic, type Trigger, trigger, wayInFor } from './trigger.rules.ts';

export interface Triggered {
  itineraryId: string;
  /** `duplicate`: its key had been seen. `woke` and `waiting`: its topic belongs to other work. */
  outcome: 'started' | 'duplicate' | 'woke' | 'waiting';
  /** With `waiting`, the flight that holds the trigger. Its `childId` will name the itinerary that takes it. */
  flightId?: string;
}

interface Request extends Trigger {
  factory?: string;
  /** Names this very event, so that it starts nothing if it comes again. */
  delivery?: string;
}

/** No key that a caller gives has a NUL in it, so none can pass for a delivery. */
const keysOf = ({ key, delivery }: Request): string[] =>
  [key, delivery && `\0${delivery}`].filter((each) => each !== undefined);

function take(turn: Turn, request: Request): Flight {
  const factory = chooseFactory(turn.world, request.factory);
  const flight = trigger(turn, factory, request);
  const detail = { name: request.name };
  audit(turn, { name: request.by }, 'trigger', {
    factory: factory.name,
    subject: flight.itineraryId,
    detail,
  });
  return flight;
}

/** Gives the new flight, or the id of the itinerary that has had this key or delivery before. */
export async function triggerIn({ turn, tx, load }: Transaction, request: Request): Promise<Flight | string> {
  const factory = chooseFactory(turn.world, request.factory);
  const wayIn = wayInFor(turn.world, factory, request);
  const keys = keysOf(request).map((key) => ({ ...wayIn, factory: factory.name, key }));
  for (const key of keys) {
    const earlier = await recallKey(tx, key, turn.now);
    if (earlier) return earlier;
  }
  if (request.topic !== undefined) {
    // Work that waits for a person is not open, but the topic is still its own.
    const holders = await tx
      .select({ id: itineraries.id })
      .from(itineraries)
      .where(
        and(
          eq(itineraries.factory, factory.name),
          inArray(itineraries.topic, [request.topic, fencedTopic(request.name, request.topic)]),
          isNull(itineraries.endedAt),
        ),
      );
    await load(holders.map(({ id }) => id));
  }
  const flight = take(turn, request);
  for (const key of keys) await rememberKey(tx, key, flight.itineraryId, turn.now);
  return flight;
}

export async function triggerWork({ engine }: Tower, request: Request): Promise<Triggered> {
  const taken =
    (request.key ?? request.delivery ?? request.topic) === undefined
      ? await engine.decide((turn) => take(turn, request))
      : await engine.transact((transaction) => triggerIn(transaction, request));
  if (typeof taken === 'string') return { itineraryId: taken, outcome: 'duplicate' };
  if (taken.kind === 'trigger') return { itineraryId: taken.itineraryId, outcome: 'started' };
  if (taken.childId) return { itineraryId: taken.childId, outcome: 'woke' };
  return { itineraryId: taken.itineraryId, outcome: 'waiting', flightId: taken.id };
}
