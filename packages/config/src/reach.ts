import type { Definition, Route } from './definition.ts';
import { type Rails, railsFor, routesFor } from './lookups.ts';

/** A pipeline with an entry, or an agent that can be triggered directly. */
export interface WayIn {
  name: string;
  pipeline: string | null;
  entry: string;
  rails: Rails;
  /** The routes that it may use, by sender. Ways in with the same routes share one map. */
  routesFrom: Map<string, Route[]>;
  /** For each agent that it reaches, the fewest flights of the itinerary that gets there. */
  hops: Map<string, number>;
  /** The agents at which it can open new itineraries. */
  spawns: Set<string>;
}

function bySender(routes: Route[]): Map<string, Route[]> {
  const result = new Map<string, Route[]>();
  for (const route of routes) {
    for (const sender of route.from) {
      if (!result.get(sender)?.push(route)) result.set(sender, [route]);
    }
  }
  return result;
}

/** The fewest flights to each agent within one itinerary, where the flight to a start is the first. */
export function hopsFrom(starts: Iterable<string>, routesFrom: Map<string, Route[]>): Map<string, number> {
  const hops = new Map([...starts].map((name) => [name, 1]));
  const taken = new Set<Route>();
  // A Map visits what is added during the loop, which makes this a breadth-first search.
  for (const [name, count] of hops) {
    for (const route of routesFrom.get(name) ?? []) {
      if (route.mode === 'spawn' || taken.has(route)) continue;
      taken.add(route);
      for (const to of route.to) if (!hops.has(to)) hops.set(to, count + 1);
    }
  }
  return hops;
}

function spawnTargets(entry: string, routesFrom: Map<string, Route[]>): Set<string> {
  const reached = new Set([entry]);
  const spawns = new Set<string>();
  for (const name of reached) {
    for (const route of routesFrom.get(name) ?? []) {
      for (const to of route.to) {
        reached.add(to);
        if (route.mode === 'spawn') spawns.add(to);
      }
    }
  }
  return spawns;
}

export function waysIn(definition: Definition): WayIn[] {
  const byRoutes = new Map<string, WayIn['routesFrom']>();
  const way = (pipeline: string | null, entry: string): WayIn => {
    const routes = routesFor(definition, pipeline);
    const id = routes.map(({ index }) => index).join();
    const routesFrom = byRoutes.get(id) ?? bySender(routes);
    byRoutes.set(id, routesFrom);
    const spawns = spawnTargets(entry, routesFrom);
    const rails = railsFor(definition, pipeline, entry);
    const hops = hopsFrom([entry, ...spawns], routesFrom);
    return { name: pipeline ?? entry, pipeline, entry, rails, routesFrom, hops, spawns };
  };
  return [
    ...[...definition.pipelines.values()].flatMap(({ name, entry }) => (entry ? way(name, entry) : [])),
    ...[...definition.agents.values()].flatMap(({ name, entry }) => (entry ? way(null, name) : [])),
  ];
}

export const describeWay = ({ pipeline, name }: Pick<WayIn, 'pipeline' | 'name'>): string =>
  `${pipeline === null ? 'entry agent' : 'pipeline'} "${name}"`;
