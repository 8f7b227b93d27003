import { Badge, Facts, Panel, Term } from '@layover/ui';
import type { Itinerary } from '@/api/types.ts';
import { fullTime } from '@/common/format.ts';
import { Link } from '@/common/link.tsx';
import { Money } from '@/common/money.tsx';
import { Elapsed, When } from '@/common/time.tsx';

export function About({ itinerary }: { itinerary: Itinerary }) {
  const { id, cost, pipeline, triggeredBy, createdAt, endedAt, branch, ref, topic, flags, versionId } =
    itinerary;
  return (
    <Panel title="Details">
      <Facts
        of={{
          Cost: <Money cost={cost} />,
          Pipeline: pipeline,
          'Started by': triggeredBy,
          Started: fullTime(createdAt),
          Took: endedAt && <Elapsed from={createdAt} to={endedAt} />,
          Branch: branch && <code className="text-xs">{branch}</code>,
          Ref: ref,
          Topic: topic,
          Flags: Object.keys(flags)
            .filter((flag) => flags[flag])
            .join(', '),
          Version: (
            <Link className="link" href={`/factory?version=${versionId}`}>
              As it began
            </Link>
          ),
          Id: <code className="text-xs">{id}</code>,
        }}
      />
    </Panel>
  );
}

const barrierStates = { open: 'Waiting', given_up: 'Given up', timed_out: 'Timed out' };

export function Barriers({ itinerary: { barriers } }: { itinerary: Itinerary }) {
  if (barriers.length === 0) return null;
  return (
    <Panel title={<Term word="Barrier">Barriers</Term>}>
      <ul className="divide-y">
        {barriers.map(({ agent, state, missing, timesOutAt }) => (
          <li key={`${agent} ${missing} ${state}`} className="row">
            <span className="wrap-anywhere min-w-0 flex-1">
              <span className="block font-medium">Before {agent}</span>
              <span className="text-faint text-xs">
                Missing: {missing.join(', ')}.{' '}
                {timesOutAt && (
                  <>
                    Times out <When at={timesOutAt} />.
                  </>
                )}
              </span>
            </span>
            <Badge tone={state === 'open' ? 'plain' : 'bad'}>{barrierStates[state]}</Badge>
          </li>
        ))}
      </ul>
    </Panel>
  );
}
