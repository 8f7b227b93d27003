'use client';
import { Badge, Dot, Panel, Table } from '@layover/ui';
import { useQuery } from '@tanstack/react-query';
import { trpc } from '@/api/client.ts';
import { bytes } from '@/common/format.ts';
import { agentPath, Link, rowLink } from '@/common/link.tsx';
import { Loaded } from '@/common/loaded.tsx';
import { Page } from '@/common/page.tsx';
import { useSession } from '@/shell/session.tsx';

export function AgentsPage() {
  const { factory } = useSession();
  return (
    <Page name="Agents">
      <Panel>
        <Loaded query={useQuery(trpc.agents.list.queryOptions({ factory }))}>
          {({ items }) => (
            <Table
              rows={items}
              keyOf={({ name }) => name}
              columns={[
                {
                  name: 'Agent',
                  main: true,
                  cell: ({ name, description }) => (
                    <>
                      <Link href={agentPath(name)} className={rowLink}>
                        {name}
                      </Link>
                      <span className="block truncate text-faint text-xs">{description}</span>
                    </>
                  ),
                },
                {
                  name: 'Runs on',
                  wide: true,
                  cell: ({ runner, model }) => (
                    <span className="block max-w-56 truncate">
                      {runner} <span className="text-faint">{model}</span>
                    </span>
                  ),
                },
                { name: 'Access', wide: true, cell: ({ access }) => <Badge>{access}</Badge> },
                { name: 'Memory', wide: true, end: true, cell: ({ memoryBytes }) => bytes(memoryBytes) },
                { name: 'Learnings', wide: true, end: true, cell: ({ learnings }) => learnings },
                {
                  name: 'Now',
                  cell: ({ liveRuns }) =>
                    liveRuns > 0 ? (
                      <Badge tone="live">
                        <Dot tone="live" />
                        {liveRuns} live
                      </Badge>
                    ) : (
                      <span className="text-faint">Idle</span>
                    ),
                },
              ]}
            />
          )}
        </Loaded>
      </Panel>
    </Page>
  );
}
