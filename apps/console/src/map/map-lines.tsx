import { cx } from '@layover/ui';
import { useId } from 'react';
import type { Drawing } from './layout.ts';
import type { Paint } from './paint.ts';

/** From the least to the most pressing. */
const colours = {
  unused: 'text-edge',
  idle: 'text-track',
  plain: 'text-ink',
  warn: 'text-warn',
  live: 'text-live',
};
type Look = keyof typeof colours;
const looks = Object.keys(colours) as Look[];

export function MapLines({ drawing: { width, height, legs }, paint }: { drawing: Drawing; paint: Paint }) {
  const id = useId();
  return (
    <svg width={width} height={height} className="absolute" aria-hidden="true">
      {looks.map((look) => (
        <marker
          key={look}
          id={id + look}
          className={colours[look]}
          viewBox="0 0 8 8"
          refX="7.5"
          refY="4"
          markerWidth="7"
          markerHeight="7"
          markerUnits="userSpaceOnUse"
          orient="auto"
        >
          <path d="M0 0 8 4 0 8z" fill="currentColor" />
        </marker>
      ))}
      {legs.map(({ id: key, path, edges, label, labelAt }) => {
        const tones: unknown[] = edges.map(paint.edge);
        const marked = looks.findLast((each) => tones.includes(each));
        const look = marked ?? (paint.onePath ? 'unused' : 'idle');
        return (
          <g key={key} className={colours[look]}>
            <path
              d={path}
              fill="none"
              stroke="currentColor"
              strokeWidth={marked ? 1.75 : 1.25}
              strokeDasharray={look === 'live' ? '8 4' : label.includes('spawn') ? '2 4' : undefined}
              markerEnd={`url(#${id}${look})`}
              className={cx(look === 'live' && 'animate-flow')}
            />
            {labelAt && (
              <text x={labelAt.x} y={(labelAt.y ?? 0) + 10} className="fill-faint font-mono text-[10px]">
                {label}
              </text>
            )}
          </g>
        );
      })}
    </svg>
  );
}
