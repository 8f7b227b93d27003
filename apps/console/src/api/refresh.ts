import type { Query } from '@tanstack/react-query';
import { queryClient } from './client.ts';

const isSlow = ({ queryKey: [path] }: Query) =>
  /^(factories,costs|versions,diff|agents,show|memory|learnings|runs,diff|audit|users|tokens)/.test(
    String(path),
  );

/** Fetches at once, and after that no more often than `restMs` however fast the factory changes. */
function lane(restMs: number, holds: (query: Query) => boolean) {
  let wanted = false;
  let working = false;
  const predicate = (query: Query) => holds(query) && query.meta?.fixed !== true;
  return async () => {
    wanted = true;
    if (working) return;
    working = true;
    while (wanted) {
      // A fetch that is under way may have been answered before the change, so another has to follow it.
      wanted = queryClient.isFetching({ predicate }) > 0;
      await queryClient.invalidateQueries({ predicate }, { cancelRefetch: false });
      await new Promise((resolve) => setTimeout(resolve, restMs));
    }
    working = false;
  };
}

const lanes = [lane(60, (query) => !isSlow(query)), lane(2000, isSlow)];

export function refreshSoon(): void {
  for (const refresh of lanes) void refresh();
}

/** After one's own action. It resolves once the page shows the outcome. */
export const refreshNow = () =>
  queryClient.invalidateQueries({ predicate: (query) => query.meta?.fixed !== true });

/** Options for a query whose answer never changes. */
export const fixed = { meta: { fixed: true }, staleTime: Infinity, refetchInterval: false } as const;
