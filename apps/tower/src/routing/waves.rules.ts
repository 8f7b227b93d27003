import { type Flight, type Itinerary, type Task, taskAt } from '../engine/state.ts';

/** A task and every task that it follows from, by ordinal. A restart is the same task. */
export type Lineage = Set<number>;

export function lineageOf(itinerary: Itinerary, task: Task): Lineage {
  const lineage = new Set([task.ordinal]);
  for (const ordinal of lineage) for (const parent of taskAt(itinerary, ordinal).parents) lineage.add(parent);
  return lineage;
}

export const lineageOfFlight = (itinerary: Itinerary, flight: Flight): Lineage =>
  lineageOf(itinerary, taskAt(itinerary, flight.fromTask));

function latest(lineage: Lineage, counts: (ordinal: number) => boolean): number {
  let found = -1;
  for (const ordinal of lineage) if (ordinal > found && counts(ordinal)) found = ordinal;
  return found;
}

/**
 * Positive if `a` is of a newer wave than `b`, negative if of an older, and 0 if of the same. The
 * newer is the one that last passed again through the agent at which the two split.
 */
export function compareWaves(itinerary: Itinerary, a: Lineage, b: Lineage): number {
  const split = latest(a, (ordinal) => b.has(ordinal));
  const splitter = itinerary.tasks[split]?.agent;
  const isLaterPass = (ordinal: number) => ordinal > split && taskAt(itinerary, ordinal).agent === splitter;
  return latest(a, isLaterPass) - latest(b, isLaterPass);
}

/** Whether a barrier has already seen a newer wave than this one, or has released this one. */
export function isStale(itinerary: Itinerary, barrier: string, arrival: Lineage): boolean {
  const releasedAsOlder = new Map<number, boolean>();
  for (const flight of itinerary.flights) {
    if (flight.barrier !== barrier || (flight.state !== 'parked' && flight.task === null)) continue;
    // Whatever follows from a release is newer than it.
    if (flight.task !== null && arrival.has(flight.task)) continue;
    const order = compareWaves(itinerary, arrival, lineageOfFlight(itinerary, flight));
    if (order < 0) return true;
    if (flight.task !== null) releasedAsOlder.set(flight.task, releasedAsOlder.get(flight.task) || order > 0);
  }
  return [...releasedAsOlder.values()].includes(false);
}
