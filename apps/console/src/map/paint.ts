import type { Tone } from '@layover/ui';
import type { FactoryStatus, Itinerary } from '@/api/types.ts';
import { counted } from '@/common/format.ts';
import { states } from '@/common/state.tsx';
import type { Edge, MapNode } from './layout.ts';

interface Mark {
  tone: Tone;
  note?: string;
  href?: string;
}

/** How to colour a map. What gets no mark is idle, or was not on the path. */
export interface Paint {
  node(node: MapNode): Mark | undefined;
  edge(edge: Edge): Tone | undefined;
  onePath: boolean;
}

export function paintLive({ runs, queued, pipelines }: FactoryStatus): Paint {
  return {
    onePath: false,
    edge: ({ kind, from }) =>
      kind === 'entry' && runs.some(({ pipeline }) => `pipeline:${pipeline}` === from) ? 'live' : undefined,
    node({ kind, name }) {
      if (kind === 'pipeline')
        return pipelines.some((each) => each.name === name && !each.on)
          ? { tone: 'warn', note: 'Switched off' }
          : undefined;
      if (kind === 'join') return undefined;
      const live = runs.filter(({ agent }) => agent === name);
      const waiting = queued.reduce((sum, { agent, count }) => sum + (agent === name ? count : 0), 0);
      const note = [live.length > 0 && `${live.length} live`, waiting > 0 && `${waiting} queued`]
        .filter(Boolean)
        .join(', ');
      if (!note) return undefined;
      return {
        tone: live.length > 0 ? 'live' : 'plain',
        note,
        href: live.length === 1 ? `/runs/${live[0]?.id}` : undefined,
      };
    },
  };
}

export function paintPath({ runs, flights, barriers, pipeline }: Itinerary): Paint {
  return {
    onePath: true,
    edge({ from, to }) {
      const last = flights.findLast(
        (flight) =>
          to === `agent:${flight.to}` &&
          from === (flight.from ? `agent:${flight.from}` : `pipeline:${pipeline}`),
      );
      if (!last || last.state === 'cancelled') return undefined;
      if (last.heldBy) return 'warn';
      return runs.some((run) => run.task === last.task && !run.endedAt) ? 'live' : 'plain';
    },
    node(node) {
      if (node.kind === 'pipeline') return node.name === pipeline ? { tone: 'plain' } : undefined;
      if (node.kind === 'join') {
        const barrier = barriers.find(({ agent }) => agent === node.before);
        return barrier && { tone: barrier.state === 'open' ? 'warn' : 'bad' };
      }
      const own = runs.filter(({ agent }) => agent === node.name);
      const live = own.find(({ endedAt }) => !endedAt);
      if (!live && flights.some(({ to, heldBy }) => to === node.name && heldBy))
        return { tone: 'warn', note: 'Held' };
      const last = live ?? own.at(-1);
      if (!last) return undefined;
      const [label, tone] = states[last.status];
      return {
        tone,
        note: own.length > 1 && tone === 'good' ? counted(own.length, 'run') : label,
        href: `/runs/${last.id}`,
      };
    },
  };
}
