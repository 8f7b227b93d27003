import { formatDuration } from '@layover/config';
import {
  type Factory,
  type Flight,
  type Itinerary,
  isPending,
  oldestFirst,
  type Run,
  taskAt,
} from '../engine/state.ts';
import type { Turn } from '../engine/turn.ts';
import type { World } from '../engine/world.ts';
import { LayoverError } from '../errors.ts';
import { eventsFor, openForEvent, resumingPlace } from '../itineraries/open.rules.ts';
import { addFlight, sentBy } from '../routing/add-flight.rules.ts';
import { dispatch } from '../routing/flights.rules.ts';
import { timeOf } from '../text.ts';

const shortestWaitMs = 60_000;

export const isBooked = (flight: Flight): boolean => flight.kind === 'layover' && flight.state === 'waiting';

/** Booked, or due and held by `max_spawns`. */
export const isAsleep = (flight: Flight): boolean =>
  isBooked(flight) || (flight.kind === 'layover' && flight.state === 'held' && flight.task === null);

/** The messages that began a task's work, through however many Layovers. */
function originalMessages(itinerary: Itinerary, task: number): Flight['carried'] {
  const flights = itinerary.flights.filter((flight) => flight.task === task);
  return (
    flights.find((flight) => flight.carried)?.carried ??
    flights.map(({ fromAgent, bodyId }) => ({ from: fromAgent, bodyId }))
  );
}

export function bookLayover(
  turn: Turn,
  run: Run,
  { dueAt, because, topic }: { dueAt: number; because: string; topic?: string },
): Flight {
  const itinerary = turn.world.itinerary(run.itineraryId);
  const { retentionMs } = turn.world.definitionOf(itinerary);
  if (dueAt < turn.now + shortestWaitMs || dueAt > turn.now + retentionMs) {
    throw new LayoverError(
      'invalid',
      `A Layover lasts from 1m to ${formatDuration(retentionMs)}, and it is now ${timeOf(turn.now)}. Give a time in that range.`,
    );
  }
  const earlier = itinerary.flights.findLast(
    (flight) => flight.kind === 'layover' && flight.fromTask === run.task,
  );
  if (earlier?.fromRunId === run.id) {
    throw new LayoverError('conflict', `You have already booked your one Layover, ${earlier.id}. Exit now.`);
  }
  if (earlier && isAsleep(earlier)) {
    turn.setFlight(earlier, {
      state: 'superseded',
      hold: null,
      detail: `${run.id} booked another in its place.`,
    });
  }
  return addFlight(turn, itinerary, {
    ...sentBy(run),
    kind: 'layover',
    toAgent: run.agent,
    bodyId: turn.keep(itinerary, because),
    carried: originalMessages(itinerary, run.task),
    state: 'waiting',
    opening: { title: itinerary.title, key: null, ref: itinerary.ref },
    topic: topic ?? null,
    dueAt,
  });
}

/** Why a booked Layover does not wake now, or undefined if it does. `collector` is a pipeline on its tick. */
export function whyAsleep(
  world: World,
  layover: Flight,
  now: number,
  collector?: string,
): string | undefined {
  const itinerary = world.itinerary(layover.itineraryId);
  const called = eventsFor(itinerary, layover).length > 0;
  const dueAt = layover.dueAt ?? now;
  if (!called && dueAt > now) return `Due at ${timeOf(dueAt)}.`;
  if (isPending(taskAt(itinerary, layover.fromTask))) return 'Waiting for the run that booked it to end.';
  if (world.groundStopOver(itinerary.factory)) return 'Waiting for the Ground Stop to be released.';
  const { pipeline, versionId } = resumingPlace(world, itinerary, layover.toAgent);
  if (pipeline === null) return undefined;
  if (world.factory(itinerary.factory).switchedOff.includes(pipeline)) {
    return `Waiting for pipeline ${pipeline} to be switched on.`;
  }
  const { resumes, schedule } = world.definitionOf({ versionId }).pipelines.get(pipeline) ?? {};
  const waitsForTick = resumes && schedule && !called && collector !== pipeline;
  return waitsForTick ? `Waiting for the next tick of pipeline ${pipeline}.` : undefined;
}

function wakeDue(turn: Turn, itinerary: Itinerary, collector?: string): number {
  let woken = 0;
  for (const flight of itinerary.flights) {
    if (!isBooked(flight) || whyAsleep(turn.world, flight, turn.now, collector)) continue;
    dispatch(turn, flight);
    woken++;
  }
  return woken;
}

export function collectLayovers(turn: Turn, factory: Factory, pipeline: string): number {
  const itineraries = turn.world.itinerariesOf(factory.name);
  return oldestFirst(itineraries).reduce((total, itinerary) => total + wakeDue(turn, itinerary, pipeline), 0);
}

export const isAtWork = ({ tasks, flights }: Itinerary): boolean =>
  tasks.some(isPending) || flights.some(({ state }) => state === 'held');

/** Wakes the Layovers that are due or called for. Events that no Layover will take start new work. */
export function wakeLayovers(turn: Turn, itinerary: Itinerary): void {
  if (!itinerary.flights.some(({ state }) => state === 'waiting')) return;
  wakeDue(turn, itinerary);
  if (isAtWork(itinerary)) return;
  const awaited = itinerary.flights.filter(isBooked).flatMap((layover) => eventsFor(itinerary, layover));
  const [first, ...later] = itinerary.flights.filter(
    (flight) => flight.kind === 'event' && flight.state === 'waiting' && !awaited.includes(flight),
  );
  if (first)
    openForEvent(
      turn,
      itinerary,
      first,
      later.filter(({ topic }) => topic === first.topic),
    );
}
