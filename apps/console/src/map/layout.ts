import Elk, { type ELK, type ElkExtendedEdge, type ElkNode, type ElkPoint } from 'elkjs/lib/elk-api.js';
import type { Graph } from '@/api/types.ts';

export type Edge = Graph['edges'][number];
export type MapNode = Graph['nodes'][number] | { kind: 'join'; id: string; name: string; before: string };

/** A stretch of line. The routes of a join share the one from the join to its agent. */
interface Leg {
  id: string;
  from: string;
  to: string;
  edges: Edge[];
  label: string;
}

export type Drawing = Awaited<ReturnType<typeof layOut>>;

function noteOn(edge: Edge): string {
  if (edge.kind === 'entry') return '';
  return [edge.mode === 'spawn' && 'spawn', edge.approval && 'approval'].filter(Boolean).join(', ');
}

function withJoins({ nodes, edges }: Graph) {
  const all = new Map<string, MapNode>(nodes.map((node) => [node.id, node]));
  const legs = new Map<string, Leg>();
  function add(from: string, to: string, edge: Edge, label: string) {
    const id = JSON.stringify([from, to, label]);
    legs.set(id, { id, from, to, label, edges: [...(legs.get(id)?.edges ?? []), edge] });
  }
  for (const edge of edges) {
    if (edge.kind === 'route' && edge.join) {
      const id = `join:${edge.route}:${edge.to}`;
      all.set(id, { kind: 'join', id, name: edge.join, before: all.get(edge.to)?.name ?? '' });
      add(edge.from, id, edge, noteOn(edge));
      add(id, edge.to, edge, '');
    } else add(edge.from, edge.to, edge, noteOn(edge));
  }
  return { nodes: [...all.values()], legs: [...legs.values()] };
}

function sizeOf({ kind, name }: MapNode) {
  if (kind === 'join') return { width: 30 + name.length * 7, height: 22 };
  return { width: Math.min(190, Math.max(108, 40 + name.length * 7.5)), height: 46 };
}

/** Straight stretches with rounded corners. */
function pathThrough(points: ElkPoint[]): string {
  const near = (corner: ElkPoint, other: ElkPoint) => {
    const share = Math.min(0.5, 8 / Math.hypot(other.x - corner.x, other.y - corner.y));
    return `${corner.x + (other.x - corner.x) * share} ${corner.y + (other.y - corner.y) * share}`;
  };
  return points
    .map((point, index) => {
      const [before, after] = [points[index - 1], points[index + 1]];
      if (before && after) return `L${near(point, before)}Q${point.x} ${point.y} ${near(point, after)}`;
      return `${before ? 'L' : 'M'}${point.x} ${point.y}`;
    })
    .join('');
}

/** Past this many lines, the tidiest layout takes seconds. */
const mostTidied = 100;
const tidy = { 'elk.layered.nodePlacement.strategy': 'NETWORK_SIMPLEX' };
const quick = {
  'elk.layered.thoroughness': '1',
  'elk.layered.crossingMinimization.greedySwitch.type': 'OFF',
};

let elk: ELK | undefined;

export async function layOut(graph: Graph, direction: 'RIGHT' | 'DOWN') {
  // In a worker, so that the Ground Stop can be pressed however long this takes.
  elk ??= new Elk({
    workerFactory: () => new Worker(new URL('elkjs/lib/elk-worker.min.js', import.meta.url)),
  });
  const { nodes, legs } = withJoins(graph);
  const laid: ElkNode = await elk.layout({
    id: 'map',
    layoutOptions: {
      'elk.algorithm': 'layered',
      'elk.direction': direction,
      'elk.padding': '[top=20,left=20,bottom=20,right=20]',
      'elk.spacing.nodeNode': '20',
      'elk.spacing.edgeNode': '14',
      'elk.layered.spacing.nodeNodeBetweenLayers': '26',
      'elk.layered.spacing.edgeNodeBetweenLayers': '14',
      // Work then reads forwards from its ways in, and only a loop's way back points the other way.
      'elk.layered.cycleBreaking.strategy': 'DEPTH_FIRST',
      ...(legs.length > mostTidied ? quick : tidy),
    },
    children: nodes.map((node) => ({ id: node.id, ...sizeOf(node) })),
    edges: legs.map(
      ({ id, from, to, label }): ElkExtendedEdge => ({
        id,
        sources: [from],
        targets: [to],
        labels: label ? [{ text: label, width: label.length * 6.2, height: 14 }] : [],
      }),
    ),
  });
  const boxes = new Map(laid.children?.map((box) => [box.id, box]));
  const lines = new Map(laid.edges?.map((line) => [line.id, line]));
  return {
    width: laid.width ?? 0,
    height: laid.height ?? 0,
    nodes: nodes.map((node) => ({
      node,
      box: { left: boxes.get(node.id)?.x, top: boxes.get(node.id)?.y, ...sizeOf(node) },
    })),
    legs: legs.map((leg) => {
      const { sections = [], labels } = lines.get(leg.id) ?? {};
      const points = sections.flatMap(({ startPoint, bendPoints = [], endPoint }) => [
        startPoint,
        ...bendPoints,
        endPoint,
      ]);
      return { ...leg, path: pathThrough(points), labelAt: labels?.[0] };
    }),
  };
}
