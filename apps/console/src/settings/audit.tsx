import { Button, Empty, Panel, Table } from '@layover/ui';
import { useInfiniteQuery } from '@tanstack/react-query';
import { ScrollText, X } from 'lucide-react';
import { trpc } from '@/api/client.ts';
import { byCursor, Paged } from '@/common/loaded.tsx';
import { When } from '@/common/time.tsx';
import { useAddress } from '@/common/use-address.ts';

export function Audit() {
  const [actor, setActor] = useAddress('actor');
  const [action, setAction] = useAddress('action');
  const query = useInfiniteQuery(trpc.audit.list.infiniteQueryOptions({ actor, action }, byCursor));
  return (
    <Panel
      title="Who changed what"
      actions={
        <>
          {actor && (
            <Button small icon={X} onClick={() => setActor(undefined)}>
              By {actor}
            </Button>
          )}
          {action && (
            <Button small icon={X} onClick={() => setAction(undefined)}>
              Only {action}
            </Button>
          )}
          {!actor && !action && 'Choose a person or an action to filter'}
        </>
      }
    >
      <Paged query={query} empty={<Empty icon={ScrollText} title="Nothing is recorded" />}>
        {(entries) => (
          <Table
            rows={entries}
            keyOf={({ id }) => id}
            columns={[
              {
                name: 'Change',
                main: true,
                cell: (entry) => (
                  <>
                    <button
                      type="button"
                      className="link font-mono text-xs"
                      onClick={() => setAction(entry.action)}
                    >
                      {entry.action}
                    </button>
                    <span className="line-clamp-2 text-faint text-xs">
                      {[entry.factory, entry.subject, entry.detail && JSON.stringify(entry.detail)]
                        .filter(Boolean)
                        .join(' · ')}
                    </span>
                  </>
                ),
              },
              {
                name: 'By',
                cell: (entry) => (
                  <button
                    type="button"
                    className="link block max-w-24 truncate md:max-w-64"
                    onClick={() => setActor(entry.actor)}
                  >
                    {entry.actor}
                  </button>
                ),
              },
              { name: 'When', end: true, cell: ({ at }) => <When at={at} /> },
            ]}
          />
        )}
      </Paged>
    </Panel>
  );
}
