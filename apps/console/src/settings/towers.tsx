import { Badge, Facts, Panel, Table, Term } from '@layover/ui';
import { useQuery } from '@tanstack/react-query';
import { trpc } from '@/api/client.ts';
import { Loaded } from '@/common/loaded.tsx';
import { When } from '@/common/time.tsx';

export function Towers() {
  return (
    <>
      <Panel
        title={
          <>
            The <Term word="Tower" /> that answers
          </>
        }
      >
        <Loaded query={useQuery(trpc.tower.info.queryOptions())}>
          {(info) => (
            <Facts
              of={{
                Id: <code className="text-xs">{info.id}</code>,
                Version: info.version,
                Address: info.url,
                Database: info.database === 'embedded' ? 'Embedded' : 'Postgres server',
                'Takes runs': info.takesRuns ? 'Yes' : 'No',
                'Confines runs': info.confinement.confined ? 'Yes' : `No. ${info.confinement.detail}`,
                'Live runs': info.liveRuns,
              }}
            />
          )}
        </Loaded>
      </Panel>
      <Panel title="All on this database">
        <Loaded query={useQuery(trpc.tower.list.queryOptions())}>
          {({ items }) => (
            <Table
              rows={items}
              keyOf={({ id }) => id}
              columns={[
                { name: 'Tower', main: true, cell: ({ id }) => <code className="text-xs">{id}</code> },
                {
                  name: 'State',
                  cell: ({ alive }) => (
                    <Badge tone={alive ? 'good' : 'bad'}>{alive ? 'Alive' : 'Gone'}</Badge>
                  ),
                },
                { name: 'Started', wide: true, cell: ({ startedAt }) => <When at={startedAt} /> },
                { name: 'Seen', cell: ({ seenAt }) => <When at={seenAt} /> },
              ]}
            />
          )}
        </Loaded>
      </Panel>
    </>
  );
}
