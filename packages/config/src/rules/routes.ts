import { list } from '../build/values.ts';
import type { Route } from '../definition.ts';
import { error, quote, warning } from '../findings.ts';
import { routesFor } from '../lookups.ts';
import { type Rule, required } from './rule.ts';

export const routeTables: Rule = function* ({ file, definition }) {
  for (const [index, route] of list(file.routes).entries()) {
    const at = ['routes', index];
    yield* required(route, at, 'from', '"AGENT"');
    yield* required(route, at, 'to', '"AGENT"');
    if (route.pipelines?.length === 0) {
      yield error(
        [...at, 'pipelines'],
        'This route serves no pipeline.',
        'Name one, or remove the key to serve all.',
      );
    }
    if (route.mode === 'spawn' && route.join) {
      const fix = 'Remove one of them: a join gathers the flights of one itinerary, and a spawn leaves it.';
      yield error([...at, 'join'], 'This route both spawns and joins.', fix);
    }
    if (!route.join && definition.routes[index]?.timeoutMs !== undefined) {
      const key = route.timeout ? 'timeout' : 'timeout_sec';
      yield warning(
        [...at, key],
        "A route's timeout has no effect without a join.",
        'Remove it, or set timeout on the agent.',
        [[...at, 'join']],
      );
    }
  }
};

const aspects = {
  mode: (route: Route) => route.mode,
  join: ({ join, from, timeoutMs }: Route) => join && `${join} ${timeoutMs} ${from.toSorted()}`,
  approval: (route: Route) => route.approval,
};

/** Two routes may cover one edge only if they agree, or if no itinerary can use both. */
export const routesAgree: Rule = function* ({ definition }) {
  const meanings = definition.routes.map((route) =>
    JSON.stringify(Object.values(aspects).map((of) => of(route))),
  );
  // One bit for each scope that can use the route.
  const scopes = definition.routes.map(() => 0n);
  for (const [bit, pipeline] of [null, ...definition.pipelines.keys()].entries()) {
    for (const { index } of routesFor(definition, pipeline))
      scopes[index] = (scopes[index] ?? 0n) | (1n << BigInt(bit));
  }
  const clash = (a: Route, b: Route) =>
    meanings[a.index] !== meanings[b.index] && ((scopes[a.index] ?? 0n) & (scopes[b.index] ?? 0n)) !== 0n;

  const earlier = new Map<string, Route[]>();
  for (const route of definition.routes) {
    let isReported = false;
    for (const [from, to] of route.from.flatMap((sender) =>
      route.to.map((receiver) => [sender, receiver] as const),
    )) {
      const others = earlier.get(`${from}\0${to}`) ?? [];
      const other = isReported ? undefined : others.find((each) => clash(each, route));
      if (others.push(route) === 1) earlier.set(`${from}\0${to}`, others);
      if (!other) continue;
      isReported = true;
      const [aspect] = Object.entries(aspects).find(([, of]) => of(other) !== of(route)) ?? [];
      const cause = `Routes ${other.index + 1} and ${route.index + 1} both lead from ${quote(from)} to ${quote(to)}, and differ in ${aspect}.`;
      yield error(
        ['routes', route.index],
        cause,
        'Keep that pair in one route, or give the routes different pipelines.',
      );
    }
  }
};
