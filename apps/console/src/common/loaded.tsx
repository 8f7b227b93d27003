import { Button, Empty, Skeleton } from '@layover/ui';
import type { UseInfiniteQueryResult } from '@tanstack/react-query';
import { CircleAlert, SearchX } from 'lucide-react';
import type { ReactNode } from 'react';
import { codeOf, messageOf, queryClient } from '@/api/client.ts';
import { Sentence } from './sentence.tsx';

export function Failure({ error, retry }: { error: unknown; retry(): void }) {
  const missing = codeOf(error) === 'NOT_FOUND';
  return (
    <Empty
      icon={missing ? SearchX : CircleAlert}
      title={missing ? 'Not found' : 'This could not be loaded'}
      action={!missing && <Button onClick={() => retry()}>Try again</Button>}
    >
      <Sentence>{messageOf(error)}</Sentence>
    </Empty>
  );
}

interface Query {
  data: unknown;
  error: unknown;
  refetch(): unknown;
}

interface Props<Q extends Query> {
  query: Q;
  children(data: Exclude<Q['data'], undefined>): ReactNode;
}

/** What was once loaded stays on the page while the Tower is away. */
export function Loaded<Q extends Query>({ query: { data, error, refetch }, children }: Props<Q>) {
  if (data !== undefined) return children(data as Exclude<Q['data'], undefined>);
  return error ? <Failure error={error} retry={refetch} /> : <Skeleton />;
}

/** Each change fetches every page that is held, so the earliest are let go. A later visit starts from the first. */
export const byCursor = {
  getNextPageParam: (page: { nextCursor: string | null }) => page.nextCursor,
  maxPages: 5,
  gcTime: 0,
};

interface PagedProps<Item> {
  query: UseInfiniteQueryResult<{ pages: { items: Item[] }[]; pageParams: unknown[] }, unknown>;
  empty: ReactNode;
  children(items: Item[]): ReactNode;
}

export function Paged<Item>({ query, empty, children }: PagedProps<Item>) {
  const toStart = () => queryClient.resetQueries({ predicate: ({ state }) => state.data === query.data });
  return (
    <Loaded query={query}>
      {({ pages, pageParams: [firstCursor] }) => (
        <>
          {Boolean(firstCursor) && (
            <div className="border-b p-2 text-center">
              <Button look="quiet" onClick={toStart}>
                Back to the start of the list
              </Button>
            </div>
          )}
          {pages[0]?.items.length ? children(pages.flatMap(({ items }) => items)) : empty}
          {query.hasNextPage && (
            <div className="border-t p-2 text-center">
              <Button look="quiet" busy={query.isFetchingNextPage} onClick={() => query.fetchNextPage()}>
                Show more
              </Button>
            </div>
          )}
        </>
      )}
    </Loaded>
  );
}
