'use client';
import { buttonClass, Panel } from '@layover/ui';
import { useInfiniteQuery, useQuery } from '@tanstack/react-query';
import { trpc } from '@/api/client.ts';
import { shortHash } from '@/common/format.ts';
import { Link } from '@/common/link.tsx';
import { byCursor, Loaded, Paged } from '@/common/loaded.tsx';
import { Page } from '@/common/page.tsx';
import { State } from '@/common/state.tsx';
import { When } from '@/common/time.tsx';
import { useAddress } from '@/common/use-address.ts';
import { useSession, useStatus } from '@/shell/session.tsx';
import { VersionDetail } from './version-detail.tsx';

export function FactoryPage() {
  const { factory, may } = useSession();
  const [named] = useAddress('version');
  const versions = useInfiniteQuery(
    trpc.versions.list.infiniteQueryOptions({ factory, limit: 20 }, byCursor),
  );
  const status = useStatus();
  const activeId = status.data?.version.id ?? undefined;
  const version = named ?? activeId ?? (status.isError ? versions.data?.pages[0]?.items[0]?.id : undefined);
  const shown = useQuery(
    trpc.versions.show.queryOptions({ factory, version }, { enabled: version !== undefined }),
  );
  return (
    <Page
      name="Factory"
      actions={
        may('operator') &&
        activeId && (
          <Link href="/factory/edit" className={buttonClass()}>
            Edit the factory
          </Link>
        )
      }
    >
      <div className="grid items-start gap-4 xl:grid-cols-[20rem_minmax(0,1fr)]">
        <Panel title="Versions">
          <Paged query={versions} empty={null}>
            {(items) => (
              <ol className="divide-y overflow-y-auto max-xl:max-h-48">
                {items.map(({ id, hash, state, author, createdAt }) => (
                  <li key={id}>
                    <Link
                      href={`/factory?version=${id}`}
                      aria-current={id === shown.data?.id}
                      className="row hover:bg-canvas aria-[current=true]:bg-canvas aria-[current=true]:shadow-[inset_3px_0_var(--color-signal)]"
                    >
                      <span className="min-w-0 flex-1">
                        <span className="block font-medium font-mono text-xs">{shortHash(hash)}</span>
                        <span className="block truncate text-faint text-xs">
                          <When at={createdAt} /> · {author}
                        </span>
                      </span>
                      <State of={state} />
                    </Link>
                  </li>
                ))}
              </ol>
            )}
          </Paged>
        </Panel>
        <Loaded query={shown}>
          {(loaded) => <VersionDetail key={loaded.id} version={loaded} activeId={activeId} />}
        </Loaded>
      </div>
    </Page>
  );
}
