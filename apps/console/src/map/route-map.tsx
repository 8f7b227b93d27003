import { Button, Empty, Panel } from '@layover/ui';
import { Route, ZoomIn, ZoomOut } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Loaded } from '@/common/loaded.tsx';
import { useWidth } from '@/common/use-width.ts';
import { MapLines } from './map-lines.tsx';
import { NodeBox } from './map-node.tsx';
import type { Paint } from './paint.ts';
import { smallest, useDrawing } from './use-drawing.ts';

interface Props {
  title: ReactNode;
  factory: string;
  version: string | undefined;
  paint: Paint;
}

export function RouteMap({ title, factory, version, paint }: Props) {
  const [room, frame] = useWidth();
  const query = useDrawing(factory, version, room);
  const [actualSize, setActualSize] = useState(false);
  const fit = Math.min(1, Math.max(smallest, room / (query.data?.width ?? room)));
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
      <div ref={frame} className="chart-paper max-h-240 overflow-auto py-2">
        <Loaded query={query}>
          {(shown) =>
            shown ? (
              <div
                className="relative mx-auto"
                style={{ width: shown.width, height: shown.height, zoom: actualSize ? 1 : fit }}
              >
                <MapLines drawing={shown} paint={paint} />
                {shown.nodes.map(({ node, box }) => (
                  <NodeBox key={node.id} node={node} box={box} paint={paint} />
                ))}
              </div>
            ) : (
              <Empty icon={Route} title="This factory has too many routes to draw" />
            )
          }
        </Loaded>
      </div>
    </Panel>
  );
}
