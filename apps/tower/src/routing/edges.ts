import { type Definition, type Route, routesFor } from '@layover/config';
import type { Itinerary } from '../engine/state.ts';
import type { World } from '../engine/world.ts';

export interface Join {
  /** Names its barrier, the same in every version that has the same join. */
  key: string;
  agent: string;
  kind: NonNullable<Route['join']>;
  upstreams: string[];
  timeoutMs?: number;
}

/** Permission for one agent to send to another. */
export interface Edge {
  from: string;
  to: string;
  spawns: boolean;
  approval: boolean;
  join?: Join;
}

/** Edges by sender, then by receiver. */
export type Edges = Map<string, Map<string, Edge>>;

export const edgeName = ({ from, to }: Edge): string => `${from}>${to}`;
export const allEdges = (edges: Edges): Edge[] => [...edges.values()].flatMap((out) => [...out.values()]);

function indexed(list: Edge[]): Edges {
  const edges: Edges = new Map();
  for (const edge of list) edges.set(edge.from, (edges.get(edge.from) ?? new Map()).set(edge.to, edge));
  return edges;
}

function edgesOfRoute({ from: upstreams, to, join: kind, timeoutMs, mode, approval }: Route): Edge[] {
  return to.flatMap((agent) => {
    const join = kind && { key: `${agent}<${upstreams.toSorted()}`, agent, kind, upstreams, timeoutMs };
    return upstreams.map((from) => ({ from, to: agent, spawns: mode === 'spawn', approval, join }));
  });
}

const known = new WeakMap<Definition, Map<string | null, Edges>>();

export function edgesOf(world: World, itinerary: Itinerary): Edges {
  const definition = world.definitionOf(itinerary);
  const { pipeline, allowedEdges } = itinerary;
  const byPipeline = known.get(definition) ?? new Map<string | null, Edges>();
  const edges = byPipeline.get(pipeline) ?? indexed(routesFor(definition, pipeline).flatMap(edgesOfRoute));
  known.set(definition, byPipeline.set(pipeline, edges));
  if (!allowedEdges) return edges;
  return indexed(
    allEdges(edges).flatMap((edge) => {
      const neededApproval = allowedEdges[edgeName(edge)];
      return neededApproval === undefined ? [] : { ...edge, approval: edge.approval || neededApproval };
    }),
  );
}

/** The agents that routes lead to from `start`, nearest first, beginning with itself. */
export function reachableFrom(edges: Edges, start: string): Set<string> {
  const reached = new Set([start]);
  for (const agent of reached) for (const to of edges.get(agent)?.keys() ?? []) reached.add(to);
  return reached;
}
