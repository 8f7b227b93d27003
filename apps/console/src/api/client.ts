import { QueryClient } from '@tanstack/react-query';
import {
  createTRPCClient,
  httpBatchLink,
  httpLink,
  httpSubscriptionLink,
  isTRPCClientError,
  splitLink,
} from '@trpc/client';
import { createTRPCOptionsProxy } from '@trpc/tanstack-react-query';
import type { AppRouter } from 'tower-api';

const url = '/trpc';

export const api = createTRPCClient<AppRouter>({
  links: [
    splitLink({
      condition: ({ type }) => type === 'subscription',
      true: httpSubscriptionLink({ url }),
      false: splitLink({
        // A batch is as slow as its slowest member.
        condition: ({ type, path }) =>
          type === 'mutation' || /^(runs\.(transcript|search|diff)|memory\.show)/.test(path),
        true: httpLink({ url }),
        false: httpBatchLink({ url, maxItems: 20 }),
      }),
    }),
  ],
});

export const codeOf = (error: unknown) =>
  isTRPCClientError<AppRouter>(error) ? error.data?.code : undefined;

export function messageOf(error: unknown): string {
  if (isTRPCClientError(error) && !error.data) return 'The console does not answer. Check your connection.';
  return error instanceof Error ? error.message : String(error);
}

export const queryClient = new QueryClient({
  defaultOptions: {
    // The Tower says when to fetch again. The interval catches what changes with time alone.
    queries: { retry: false, refetchInterval: 30_000, networkMode: 'always' },
    mutations: { networkMode: 'always' },
  },
});

export const trpc = createTRPCOptionsProxy<AppRouter>({ client: api, queryClient });
