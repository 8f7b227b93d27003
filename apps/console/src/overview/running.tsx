import { Dot, Empty, Panel } from '@layover/ui';
import { Moon } from 'lucide-react';
import type { FactoryStatus } from '@/api/types.ts';
import { Link } from '@/common/link.tsx';
import { costText } from '@/common/money.tsx';
import { Sentence } from '@/common/sentence.tsx';
import { RunTime } from '@/common/time.tsx';

export function Running({ status: { runs, queued } }: { status: FactoryStatus }) {
  return (
    <Panel title="Running now">
      {runs.length + queued.length === 0 ? (
        <Empty icon={Moon} title="Nothing is running">
          Runs appear here as they start.
        </Empty>
      ) : (
        <ul className="max-h-80 divide-y overflow-y-auto">
          {runs.map((run) => (
            <li key={run.id}>
              <Link href={`/runs/${run.id}`} className="row hover:bg-canvas">
                <Dot tone="live" />
                <span className="min-w-0 flex-1">
                  <span className="block truncate font-medium">{run.agent}</span>
                  <span className="block truncate text-faint text-xs">{run.title}</span>
                </span>
                <span className="text-right tabular-nums">
                  <span className="block">{costText(run.cost)}</span>
                  <span className="block text-faint text-xs">
                    <RunTime run={run} />
                  </span>
                </span>
              </Link>
            </li>
          ))}
          {queued.map(({ agent, pipeline, count, reason }) => (
            <li key={`${agent} ${pipeline}`}>
              <Link href="/itineraries?state=working" className="row hover:bg-canvas">
                <Dot tone="plain" />
                <span className="wrap-anywhere min-w-0 flex-1">
                  <span className="block truncate font-medium">{agent}</span>
                  <span className="block text-faint text-xs">
                    <Sentence>{reason}</Sentence>
                  </span>
                </span>
                <span className="text-faint">{count} queued</span>
              </Link>
            </li>
          ))}
        </ul>
      )}
    </Panel>
  );
}
