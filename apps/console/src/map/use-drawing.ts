import { skipToken, useQuery } from '@tanstack/react-query';
import { trpc } from '@/api/client.ts';
import { fixed } from '@/api/refresh.ts';
import type { Graph } from '@/api/types.ts';
import { layOut } from './layout.ts';

/** Below this scale, names are too small to read, and the map scrolls instead. */
export const smallest = 0.62;
/** More lines than this are past reading, and can take minutes to lay out. */
const mostLines = 1000;

function useLayout(graph: Graph | undefined, direction: Parameters<typeof layOut>[1]) {
  return useQuery({
    queryKey: ['map', graph?.versionId, direction],
    queryFn: graph ? () => layOut(graph, direction) : skipToken,
    ...fixed,
  });
}

/** A version's map, from left to right or, where that is too wide for the room, downwards. Null if it is too dense. */
export function useDrawing(factory: string, version: string | undefined, room: number) {
  const graph = useQuery(trpc.versions.graph.queryOptions({ factory, version }, fixed));
  const tooDense = graph.data && graph.data.edges.length > mostLines;
  const across = useLayout(tooDense ? undefined : graph.data, 'RIGHT');
  const tooWide = across.data && room / across.data.width < smallest;
  const down = useLayout(tooWide ? graph.data : undefined, 'DOWN');
  if (!graph.data || tooDense) return { ...graph, data: tooDense ? null : undefined };
  return tooWide && (down.data?.width ?? 0) < (across.data?.width ?? 0) ? down : across;
}
