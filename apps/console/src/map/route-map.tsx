import { Button, Panel } from '@layover/ui';
import { useQuery } from '@tanstack/react-query';
import { ZoomIn, ZoomOut } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { api } from '@/api/client.ts';
import { fixed } from '@/api/refresh.ts';
import { Loaded } from '@/common/loaded.tsx';
import { useWidth } from '@/common/use-width.ts';
import { layOut } from './layout.ts';
import { MapLines } from './map-lines.tsx';
import { NodeBox } from './map-node.tsx';
import type { Paint } from './paint.ts';

/** Below this, names are too small to read, and the map scrolls instead. */
const smallest = 0.62;

interface Props {
  title: ReactNode;
  factory: string;
  version: string | undefined;
  paint: Paint;
}

export function RouteMap({ title, factory, version, paint }: Props) {
  const query = useQuery({
    queryKey: ['map', factory, version],
    async queryFn() {
      const graph = await api.versions.graph.query({ factory, version });
      return { across: await layOut(graph, 'RIGHT'), down: await layOut(graph, 'DOWN') };
    },
    ...fixed,
  });
  const [room, frame] = useWidth();
  const [actualSize, setActualSize] = useState(false);
  const { across, down } = query.data ?? {};
  const drawing =
    across && down && room / across.width < smallest && down.width < across.width ? down : across;
  const fit = Math.min(1, Math.max(smallest, room / (drawing?.width ?? room)));
  return (
    <Panel
      title={title}
      actions={
        fit < 0.9 && (
          <Button
            small
            look="quiet"
            icon={actualSize ? ZoomOut : ZoomIn}
            onClick={() => setActualSize(!actualSize)}
          >
            {actualSize ? 'Fit' : 'Actual size'}
          </Button>
        )
      }
    >
      <div ref={frame} className="chart-paper overflow-x-auto py-2">
        <Loaded query={{ ...query, data: drawing }}>
          {(shown) => (
            <div
              className="relative mx-auto"
              style={{ width: shown.width, height: shown.height, zoom: actualSize ? 1 : fit }}
            >
              <MapLines drawing={shown} paint={paint} />
              {shown.nodes.map(({ node, box }) => (
                <NodeBox key={node.id} node={node} box={box} paint={paint} />
              ))}
            </div>
          )}
        </Loaded>
      </div>
    </Panel>
  );
}
