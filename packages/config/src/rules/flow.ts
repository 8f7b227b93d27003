import type { Definition, Route } from '../definition.ts';
import { quote, warning } from '../findings.ts';
import { describeWay, hopsFrom, type WayIn } from '../reach.ts';
import type { Rule, Subject } from './rule.ts';

const usableRoutes = ({ hops, routesFrom }: WayIn): Route[] => [
  ...new Set([...hops.keys()].flatMap((name) => routesFrom.get(name) ?? [])),
];

function* unreached({ definition: { agents, pipelines }, ways }: Subject) {
  const reached = new Set(ways.flatMap(({ hops }) => [...hops.keys()]));
  for (const name of agents.keys()) {
    if (reached.has(name)) continue;
    yield warning(
      ['agents', name],
      `Nothing reaches agent ${quote(name)}.`,
      'Add a route to it, make it an entry, or remove it.',
    );
  }
  for (const way of ways) {
    for (const name of pipelines.get(way.pipeline ?? '')?.mustReach ?? []) {
      if (way.hops.has(name) || !agents.has(name)) continue;
      const cause = `No route takes ${describeWay(way)} to ${quote(name)}, so each of its itineraries will fail.`;
      yield warning(['pipelines', way.name, 'must_reach'], cause, 'Add a route, or change must_reach.');
    }
  }
}

function* beyondHops(way: WayIn) {
  const {
    hops,
    rails: { maxHops },
  } = way;
  const beyond = [...hops].filter(([, count]) => count > maxHops);
  const [first] = beyond;
  if (first) {
    const more = beyond.length > 1 ? ` In all, ${beyond.length} agents are.` : '';
    const cause = `Agent ${quote(first[0])} is ${first[1]} hops into ${describeWay(way)}, beyond its max_hops of ${maxHops}.${more}`;
    yield warning(['agents', first[0]], cause, `Raise max_hops to at least ${beyond.at(-1)?.[1]}.`);
  }
  for (const route of usableRoutes(way).filter(({ join }) => join)) {
    const late = route.from.find((name) => (hops.get(name) ?? 0) >= maxHops);
    const absent = route.join === 'all' ? route.from.find((name) => !hops.has(name)) : undefined;
    if (late) {
      const cause = `In ${describeWay(way)}, the flight from ${quote(late)} to this join is beyond max_hops (${maxHops}).`;
      yield warning(
        ['routes', route.index],
        cause,
        `Raise max_hops to at least ${(hops.get(late) ?? 0) + 1}.`,
      );
    }
    if (absent) {
      const cause = `This join waits for ${quote(absent)}, which ${describeWay(way)} never reaches.`;
      yield warning(['routes', route.index], cause, 'Add a route to that agent, or use join = "dispatched".');
    }
  }
}

type Search = (way: WayIn, start: string) => Map<string, number>;

/** Ways in that use the same routes share their searches. */
function sharedSearch(): Search {
  const known = new Map<WayIn['routesFrom'], Map<string, Map<string, number>>>();
  return ({ routesFrom }, start) => {
    const searches = known.get(routesFrom) ?? new Map<string, Map<string, number>>();
    const hops = searches.get(start) ?? hopsFrom([start], routesFrom);
    known.set(routesFrom, searches.set(start, hops));
    return hops;
  };
}

/** The first loop in which Hops allow fewer than two rounds of rework and then the way out. */
function* tightLoop(way: WayIn, search: Search) {
  const { maxHops } = way.rails;
  const hopsTo = (name: string) => way.hops.get(name) ?? Infinity;
  const deepestFirst = [...way.hops.keys()].reverse();
  for (const route of usableRoutes(way).filter(({ mode }) => mode !== 'spawn')) {
    for (const from of route.from.filter((name) => hopsTo(name) <= maxHops)) {
      for (const to of route.to.filter((name) => hopsTo(name) <= hopsTo(from))) {
        const onward = search(way, to);
        const length = onward.get(from);
        if (length === undefined) continue;
        const needed = hopsTo(deepestFirst.find((name) => onward.has(name)) ?? from) + 2 * length;
        if (needed <= maxHops) continue;
        const cause = `In ${describeWay(way)}, max_hops (${maxHops}) leaves room for fewer than two rounds of the loop from ${quote(from)} back to ${quote(to)}.`;
        yield warning(['routes', route.index], cause, `Raise max_hops to at least ${needed}.`);
        return;
      }
    }
  }
}

function* writersTakingTurns({ agents, pipelines, workDir }: Definition, way: WayIn) {
  const isShared = pipelines.get(way.pipeline ?? '')?.workspace !== 'per-itinerary';
  for (const { index, to, mode } of usableRoutes(way)) {
    const writers = to
      .flatMap((name) => agents.get(name) ?? [])
      .filter(({ access }) => access === 'read-write');
    if (mode === 'spawn') {
      if (!isShared || !writers[0]) continue;
      const cause = `The itineraries that this route spawns share one tree, so their runs of ${quote(writers[0].name)} will take turns.`;
      yield warning(
        ['routes', index],
        cause,
        'Give the pipeline workspace = "per-itinerary", or make the agent read-only.',
      );
      continue;
    }
    const trees = writers.map((agent) => agent.workDir ?? workDir);
    const sharing = writers.filter(
      (_, at) => trees.indexOf(trees[at] ?? '') !== trees.lastIndexOf(trees[at] ?? ''),
    );
    if (sharing.length === 0) continue;
    const names = sharing
      .slice(0, 5)
      .map(({ name }) => quote(name))
      .join(', ');
    const fix = 'Set access = "read-only" on those that only read, or give each a work_dir.';
    yield warning(['routes', index], `${names} write to the same tree, so they will take turns.`, fix);
  }
}

/** Whether an error has put the routes in doubt, so that warnings about them would mislead. */
function isMapBroken({ definition: { agents, pipelines, routes }, lost, ways }: Subject): boolean {
  const mapKeys = /^(routes|pipelines|agents|entry|from|to|routes_from|mode|max_hops)$/;
  const names = [...routes.flatMap(({ from, to }) => [...from, ...to]), ...ways.map(({ entry }) => entry)];
  return (
    ways.length === 0 ||
    lost.some((path) => mapKeys.test(String(path.at(-1)))) ||
    names.some((name) => !agents.has(name)) ||
    routes.some((route) => route.pipelines?.some((name) => !pipelines.has(name)))
  );
}

export const flowWarnings: Rule = function* (subject) {
  if (isMapBroken(subject)) return;
  yield* unreached(subject);
  const search = sharedSearch();
  for (const way of subject.ways.filter(({ rails }) => rails.maxHops > 0)) {
    yield* beyondHops(way);
    yield* tightLoop(way, search);
    yield* writersTakingTurns(subject.definition, way);
  }
};
