import { cx, Dot, fillOf, Panel } from '@layover/ui';
import type { Itinerary } from '@/api/types.ts';
import { counted } from '@/common/format.ts';
import { Link } from '@/common/link.tsx';
import { costText } from '@/common/money.tsx';
import { Sentence, withoutCommand } from '@/common/sentence.tsx';
import { State, toneOf } from '@/common/state.tsx';
import { RunTime, useNow } from '@/common/time.tsx';

export function Timeline({ itinerary: { runs, waiting, createdAt } }: { itinerary: Itinerary }) {
  const now = useNow(runs.some(({ endedAt }) => !endedAt) && 1000);
  const endOf = ({ endedAt }: (typeof runs)[number]) => (endedAt ? Date.parse(endedAt) : now);
  const start = Date.parse(createdAt);
  const span = Math.max(1, ...runs.map((run) => endOf(run) - start));
  const percent = (ms: number) => `${(ms / span) * 99}%`;
  return (
    <Panel title="Timeline" actions={counted(runs.length, 'run')}>
      <ol className="py-1.5">
        {runs.map((run) => (
          <li key={run.id}>
            <Link
              href={`/runs/${run.id}`}
              title={run.detail}
              className="grid grid-cols-[minmax(0,1fr)_auto_3.5rem_4rem] items-center gap-x-3 gap-y-1.5 px-4 py-2 -outline-offset-2 hover:bg-canvas md:grid-cols-[9rem_1fr_6rem_3.5rem_4rem]"
            >
              <span className="truncate font-medium">
                {run.agent}{' '}
                {run.attempt > 1 && <span className="font-normal text-faint">#{run.attempt}</span>}
              </span>
              <span className="h-2 rounded-sm bg-sunken max-md:order-last max-md:col-span-full">
                <span
                  className={cx('block h-full min-w-1 rounded-sm', fillOf[toneOf(run.status)])}
                  style={{
                    marginLeft: percent(Date.parse(run.createdAt) - start),
                    width: percent(endOf(run) - Date.parse(run.createdAt)),
                  }}
                />
              </span>
              <span className="flex">
                <State of={run.status} />
              </span>
              <span className="text-right text-faint text-xs">
                <RunTime run={run} />
              </span>
              <span className="whitespace-nowrap text-right tabular-nums">{costText(run.cost)}</span>
            </Link>
          </li>
        ))}
        {waiting.map(({ task, agent, reason, heldBy }) => (
          <li key={task} className="grid gap-x-3 px-4 py-2 md:grid-cols-[9rem_1fr]">
            <span className="truncate font-medium">{agent}</span>
            <span className="wrap-anywhere text-soft">
              <Dot tone={heldBy ? 'warn' : 'plain'} /> <Sentence>{withoutCommand(reason)}</Sentence>
            </span>
          </li>
        ))}
      </ol>
    </Panel>
  );
}
