import { allEdges, type Edge, type Edges } from '../routing/edges.ts';

/** Where an unscripted stand-in sends: first to those whose work comes back to it, and after that onward. */
export interface Moves {
  consult: Edge[];
  onward: Edge[];
}

/** Numbers the agents depth first, and finds the edges that lead back up the path by which they were reached. */
function survey(start: string, outOf: (agent: string) => Edge[]) {
  const order = new Map<string, number>();
  const backward = new Set<Edge>();
  const path = new Set<string>();
  function visit(agent: string): void {
    order.set(agent, order.size);
    path.add(agent);
    for (const edge of outOf(agent)) {
      if (path.has(edge.to)) backward.add(edge);
      else if (!order.has(edge.to)) visit(edge.to);
    }
    path.delete(agent);
  }
  visit(start);
  return { order, backward };
}

/**
 * A path through one itinerary that ends. Every loop on it holds a consultation, which an agent makes only
 * once. A route backward is taken to complete a join, or from a dead end to an agent that can go further.
 */
export function defaultPath(edges: Edges, start: string): (agent: string) => Moves {
  const outOf = (agent: string) => [...(edges.get(agent)?.values() ?? [])];
  const { order, backward } = survey(start, (agent) => outOf(agent).filter(({ spawns }) => !spawns));

  /** Whether an edge opens a loop of `usable` edges in which its sender comes first. */
  function comesBack({ from, to, spawns }: Edge, usable: (edge: Edge) => boolean): boolean {
    const isLater = (agent: string) => (order.get(agent) ?? -1) >= (order.get(from) ?? 0);
    const reached = new Set(!spawns && isLater(to) ? [to] : []);
    for (const agent of reached) {
      if (agent === from) return true;
      for (const edge of outOf(agent))
        if (!edge.spawns && usable(edge) && isLater(edge.to)) reached.add(edge.to);
    }
    return false;
  }

  const waysOut = allEdges(edges).filter((edge) => !comesBack(edge, () => true));
  const canGoFurther = new Set(waysOut.map(({ from }) => from));
  const canGoForward = new Set(waysOut.filter((edge) => !backward.has(edge)).map(({ from }) => from));
  const isTaken = (edge: Edge) =>
    !backward.has(edge) ||
    edge.join !== undefined ||
    (edge.from !== edge.to && !canGoForward.has(edge.from) && canGoFurther.has(edge.to));

  return (agent) => {
    const taken = outOf(agent).filter(isTaken);
    const consult = taken.filter((edge) => comesBack(edge, isTaken));
    return { consult, onward: taken.filter((edge) => !consult.includes(edge)) };
  };
}
