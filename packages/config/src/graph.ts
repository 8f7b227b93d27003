import type { Agent, Definition, Route } from './definition.ts';
import { describeTrigger } from './explain/phrases.ts';

/** `id` is `agent:NAME` or `pipeline:NAME`. */
export type GraphNode = { id: string; name: string; description?: string } & (
  | ({ kind: 'agent'; runner: string } & Pick<Agent, 'access' | 'entry' | 'model'>)
  | { kind: 'pipeline'; trigger: string }
);

/** `from` and `to` are ids of nodes. An `entry` edge leads from a pipeline to its first agent. */
export type GraphEdge = { from: string; to: string } & (
  | { kind: 'entry' }
  | ({ kind: 'route'; route: number } & Pick<Route, 'mode' | 'join' | 'approval' | 'pipelines'>)
);

export interface Graph {
  nodes: GraphNode[];
  edges: GraphEdge[];
  mermaid: string;
}

/** Mermaid's entity codes keep text from being read as its syntax, as HTML or as Markdown. */
const label = (...lines: string[]): string =>
  `"${lines.map((line) => line.replace(/[^\p{L}\p{M}\p{N} ,.-]/gu, (sign) => `#${sign.codePointAt(0)};`)).join('<br/>')}"`;

function shape(node: GraphNode): string {
  if (node.kind === 'pipeline') return `([${label(node.name, node.trigger)}])`;
  const text = label(node.name, ...(node.access === 'read-only' ? ['read-only'] : []));
  return node.entry ? `[[${text}]]` : `[${text}]`;
}

function arrow(edge: GraphEdge): string {
  if (edge.kind === 'entry') return '==>';
  const isSpawn = edge.mode === 'spawn';
  const notes = [
    isSpawn && 'spawn',
    edge.join && `join ${edge.join}`,
    edge.approval && 'approval',
    edge.pipelines && `only ${edge.pipelines.join(', ')}`,
  ].filter((note) => typeof note === 'string');
  return (isSpawn ? '-.->' : '-->') + (notes.length > 0 ? `|${label(...notes)}|` : '');
}

function toMermaid(nodes: GraphNode[], edges: GraphEdge[]): string {
  // Numbered ids, because a name such as `end` is a keyword there.
  const ids = new Map(nodes.map(({ id }, index) => [id, `n${index}`]));
  return [
    'flowchart LR',
    ...nodes.map((node) => `  ${ids.get(node.id)}${shape(node)}`),
    ...edges.map((edge) => `  ${ids.get(edge.from)} ${arrow(edge)} ${ids.get(edge.to)}`),
  ].join('\n');
}

/** The route map, as plain nodes and edges and as Mermaid. */
export function graph({ agents, pipelines, routes }: Definition): Graph {
  const nodes: GraphNode[] = [];
  const edges: GraphEdge[] = [];
  for (const pipeline of pipelines.values()) {
    const { name, description, entry } = pipeline;
    nodes.push({
      id: `pipeline:${name}`,
      kind: 'pipeline',
      name,
      description,
      trigger: describeTrigger(pipeline),
    });
    if (entry) edges.push({ kind: 'entry', from: `pipeline:${name}`, to: `agent:${entry}` });
  }
  for (const { name, description, runner, access, entry, model } of agents.values()) {
    nodes.push({
      id: `agent:${name}`,
      kind: 'agent',
      name,
      description,
      runner: runner.name,
      access,
      entry,
      model,
    });
  }
  for (const {
    index: route,
    from: senders,
    to: receivers,
    mode,
    join,
    approval,
    pipelines: only,
  } of routes) {
    for (const from of senders) {
      for (const to of receivers) {
        edges.push({
          kind: 'route',
          from: `agent:${from}`,
          to: `agent:${to}`,
          route,
          mode,
          join,
          approval,
          pipelines: only,
        });
      }
    }
  }
  return { nodes, edges, mermaid: toMermaid(nodes, edges) };
}
