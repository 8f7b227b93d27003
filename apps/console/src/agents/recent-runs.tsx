import { Empty, Panel, Table } from '@layover/ui';
import { useInfiniteQuery } from '@tanstack/react-query';
import { Moon } from 'lucide-react';
import { trpc } from '@/api/client.ts';
import { Link, rowLink } from '@/common/link.tsx';
import { byCursor, Paged } from '@/common/loaded.tsx';
import { Money } from '@/common/money.tsx';
import { State } from '@/common/state.tsx';
import { RunTime, When } from '@/common/time.tsx';
import { useSession } from '@/shell/session.tsx';

export function RecentRuns({ agent }: { agent: string }) {
  const { factory } = useSession();
  const query = useInfiniteQuery(trpc.runs.list.infiniteQueryOptions({ factory, agent }, byCursor));
  return (
    <Panel>
      <Paged query={query} empty={<Empty icon={Moon} title="It has not run yet" />}>
        {(runs) => (
          <Table
            rows={runs}
            keyOf={({ id }) => id}
            columns={[
              {
                name: 'Run',
                main: true,
                cell: (run) => (
                  <>
                    <Link href={`/runs/${run.id}`} className={rowLink}>
                      <When at={run.createdAt} />
                    </Link>
                    <span className="block truncate text-faint text-xs">{run.detail}</span>
                  </>
                ),
              },
              { name: 'Status', cell: (run) => <State of={run.status} /> },
              {
                name: 'Time',
                wide: true,
                end: true,
                cell: (run) => <RunTime run={run} />,
              },
              { name: 'Cost', end: true, cell: (run) => <Money cost={run.cost} /> },
            ]}
          />
        )}
      </Paged>
    </Panel>
  );
}
