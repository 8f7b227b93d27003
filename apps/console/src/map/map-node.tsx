import { cx, Dot, Explained, type Tone } from '@layover/ui';
import { GitMerge, PlaneTakeoff } from 'lucide-react';
import type { CSSProperties } from 'react';
import { agentPath, Link } from '@/common/link.tsx';
import type { MapNode } from './layout.ts';
import type { Paint } from './paint.ts';

const frames: Record<Tone, string> = {
  plain: 'border-track bg-surface',
  live: 'border-live bg-live-wash ring-3 ring-live/15',
  good: 'border-good/60 bg-good-wash',
  warn: 'border-signal bg-warn-wash',
  bad: 'border-bad bg-bad-wash',
};

const joins: Record<string, string> = {
  all: 'for all of its senders',
  any: 'for the first of its senders',
  dispatched: 'until no more can come',
};

export function NodeBox({ node, box, paint }: { node: MapNode; box: CSSProperties; paint: Paint }) {
  const mark = paint.node(node);
  const offPath = paint.onePath && !mark && node.kind !== 'join';
  const frame = cx(
    'absolute flex border',
    mark ? frames[mark.tone] : 'border-edge bg-surface',
    offPath && 'border-dashed text-faint',
  );
  if (node.kind === 'join') {
    return (
      <span
        style={box}
        className={cx(
          frame,
          'items-center justify-center gap-0.5 rounded-full font-mono text-[0.6875rem] text-soft',
        )}
      >
        <GitMerge className="size-3" />
        <Explained as={`A join: ${node.before} waits ${joins[node.name]}.`}>{node.name}</Explained>
      </span>
    );
  }
  const isAgent = node.kind === 'agent';
  const note = mark?.note ?? (isAgent ? (node.model ?? node.runner) : node.trigger);
  return (
    <Link
      href={
        mark?.href ??
        (isAgent ? agentPath(node.name) : `/itineraries?pipeline=${encodeURIComponent(node.name)}`)
      }
      title={[node.name, note, node.description].filter(Boolean).join('\n')}
      style={box}
      className={cx(
        frame,
        'flex-col justify-center hover:border-ink',
        isAgent ? 'rounded-md px-2.5' : 'rounded-full px-3.5',
      )}
    >
      <span className="flex items-center gap-1.5 font-semibold leading-4">
        {isAgent ? mark && <Dot tone={mark.tone} /> : <PlaneTakeoff className="size-3.5" />}
        <span className="truncate">{node.name}</span>
      </span>
      <span className="truncate text-faint text-xs">{note}</span>
    </Link>
  );
}
