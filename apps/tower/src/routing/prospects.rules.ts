import { type Flight, type Itinerary, isPending } from '../engine/state.ts';
import type { Edges, Join } from './edges.ts';

/** A barrier with flights parked at it. */
export interface Gathering {
  join: Join;
  parked: Flight[];
}

/**
 * For each join, the upstreams from which a flight may still come. It follows every route from the
 * work that is pending or held, and from the agents in `woken`, and passes a join only if what is
 * parked there and what may come would satisfy it. Barriers that wait on each other thus count for nothing.
 */
export function prospects(
  itinerary: Itinerary,
  edges: Edges,
  gatherings: Gathering[],
  woken: string[],
): (join: Join) => Set<string> {
  const mayRun = new Set([...woken, ...itinerary.tasks.filter(isPending).map((task) => task.agent)]);
  const mayCome = new Map<string, Set<string>>();
  const mayComeTo = (join: Join) => mayCome.get(join.key) ?? new Set<string>();
  const isParked = (join: Join, upstream: string) =>
    gatherings.some((at) => at.join.key === join.key && at.parked.some((f) => f.fromAgent === upstream));

  function follow(from: string, to: string): void {
    const join = edges.get(from)?.get(to)?.join;
    if (join) mayCome.set(join.key, mayComeTo(join).add(from));
    const blocked =
      join?.kind === 'all' &&
      join.upstreams.some((upstream) => !mayComeTo(join).has(upstream) && !isParked(join, upstream));
    if (!blocked) mayRun.add(to);
  }

  for (const flight of itinerary.flights) {
    if (isOnItsWay(flight)) follow(flight.fromAgent ?? '', flight.toAgent);
  }
  for (const agent of mayRun) {
    for (const edge of edges.get(agent)?.values() ?? []) if (!edge.spawns) follow(agent, edge.to);
  }
  return mayComeTo;
}

/** Held before it reached its agent or its barrier, in this same itinerary. */
export const isOnItsWay = (flight: Flight): boolean =>
  flight.state === 'held' && flight.task === null && flight.opening === null;
