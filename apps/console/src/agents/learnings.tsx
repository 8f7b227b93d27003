import { Empty, Panel } from '@layover/ui';
import { useInfiniteQuery } from '@tanstack/react-query';
import { Lightbulb } from 'lucide-react';
import { api, trpc } from '@/api/client.ts';
import { Action } from '@/common/action.tsx';
import { Ask } from '@/common/form-dialog.tsx';
import { counted } from '@/common/format.ts';
import { Link } from '@/common/link.tsx';
import { byCursor, Paged } from '@/common/loaded.tsx';
import { State } from '@/common/state.tsx';
import { When } from '@/common/time.tsx';
import { useSession } from '@/shell/session.tsx';

export function Learnings({ agent }: { agent: string }) {
  const { factory } = useSession();
  const query = useInfiniteQuery(trpc.learnings.list.infiniteQueryOptions({ factory, agent }, byCursor));
  return (
    <Panel>
      <Paged
        query={query}
        empty={
          <Empty icon={Lightbulb} title="No learnings">
            An agent can propose a short lesson for its later runs.
          </Empty>
        }
      >
        {(items) => (
          <ul className="divide-y">
            {items.map(({ id, text, state, impact, runsLeft, runId, createdAt }) => (
              <li key={id} className="row flex-wrap">
                <span className="wrap-anywhere min-w-0 flex-[1_1_20rem]">
                  <span className="block font-medium">{text}</span>
                  <span className="text-faint text-xs">
                    <Link className="link" href={`/runs/${runId}`}>
                      Proposed <When at={createdAt} />
                    </Link>{' '}
                    · {impact} impact{runsLeft !== null && ` · lapses in ${counted(runsLeft, 'run')}`}
                  </span>
                </span>
                <State of={state} />
                {state === 'pending' && (
                  <Action small run={() => api.learnings.approve.mutate({ id })} done="Approved">
                    Approve
                  </Action>
                )}
                {state !== 'permanent' && state !== 'dropped' && (
                  <Action small run={() => api.learnings.keep.mutate({ id })} done="Kept">
                    Keep
                  </Action>
                )}
                {state !== 'dropped' && (
                  <Ask
                    label="Drop"
                    button={{ small: true }}
                    title="Drop this learning for good"
                    description={text}
                    submit="Drop"
                    look="danger"
                    done="Dropped"
                    onSubmit={() => api.learnings.drop.mutate({ id })}
                  />
                )}
              </li>
            ))}
          </ul>
        )}
      </Paged>
    </Panel>
  );
}
