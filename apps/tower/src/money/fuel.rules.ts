import { isFree, type Micros } from '@layover/config';
import { type Itinerary, isLive, type Run, type Task } from '../engine/state.ts';
import type { World } from '../engine/world.ts';

export function sum<T>(items: Iterable<T>, amount: (item: T) => number): number {
  let total = 0;
  for (const item of items) total += amount(item);
  return total;
}

/** What a run has spent or, while it is live, may be expected to. */
export const committed = (run: Run): Micros =>
  isLive(run) ? Math.max(run.reservation, run.charged) : run.charged;

/** Fuel less what is settled. */
export const settledFuelLeft = (itinerary: Itinerary): Micros =>
  itinerary.fuel - sum(itinerary.runs, (run) => (isLive(run) ? 0 : run.charged));

/** Fuel less what is settled and what live runs have spent so far. */
export const fuelLeft = (itinerary: Itinerary): Micros =>
  itinerary.fuel - sum(itinerary.runs, (run) => run.charged);

export const unreservedFuel = (itinerary: Itinerary): Micros =>
  itinerary.fuel - sum(itinerary.runs, committed);

export const isOutOfFuel = (itinerary: Itinerary): boolean =>
  fuelLeft(itinerary) < Math.max(1, itinerary.fuelFloor);

/** What a task's next run is expected to cost: its agent's recent mean, between the floor and the Fuel left. */
export function reservationFor(world: World, task: Task): Micros {
  const itinerary = world.itinerary(task.itineraryId);
  if (isFree(world.agentOf(itinerary, task.agent))) return 0;
  const { recentCosts } = world.factory(itinerary.factory);
  const costs = recentCosts.find(({ agent }) => agent === task.agent)?.costs ?? [];
  const mean = Math.ceil(sum(costs, (cost) => cost) / Math.max(1, costs.length));
  return Math.min(Math.max(mean, itinerary.fuelFloor, 1), settledFuelLeft(itinerary));
}
