import { Meter, Panel, Term } from '@layover/ui';
import type { Itinerary } from '@/api/types.ts';
import { dollars } from '@/common/format.ts';
import { Extend } from './extend.tsx';

export function Rails({ itinerary: { id, rails, state } }: { itinerary: Itinerary }) {
  const rows = [
    { name: 'Fuel', ...rails.fuelUsd, show: dollars },
    { name: 'Hops', ...rails.hops, show: String },
    { name: 'Runs', ...rails.runs, show: String },
    { name: 'Spawns', ...rails.spawns, show: String },
  ] as const;
  return (
    <Panel
      title={<Term word="Rails" />}
      actions={state !== 'finished' && state !== 'cancelled' && <Extend id={id} />}
    >
      <ul className="space-y-3 p-4">
        {rows.map(({ name, used, limit, show }) => (
          <li key={name}>
            <div className="mb-1 flex justify-between">
              {name === 'Runs' ? name : <Term word={name} />}
              <span className="tabular-nums">
                {show(used)} <span className="text-faint">of {show(limit)}</span>
              </span>
            </div>
            <Meter label={`${name} used`} used={used} limit={limit} />
          </li>
        ))}
      </ul>
    </Panel>
  );
}
