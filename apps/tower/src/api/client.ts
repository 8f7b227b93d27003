import { createTRPCClient, httpLink, httpSubscriptionLink, splitLink, type TRPCClient } from '@trpc/client';
import type { inferRouterOutputs } from '@trpc/server';
import { EventSource, type EventSourceInit } from 'eventsource';
import type { AppRouter } from './router.ts';

export type { AppRouter };
export type Client = TRPCClient<AppRouter>;
export type Outputs = inferRouterOutputs<AppRouter>;
export type ItineraryView = Outputs['itineraries']['show'];

/** A typed client for the Tower at `url`. Subscriptions reconnect by themselves. */
export function createClient({ url, token }: { url: string; token?: string }): Client {
  const endpoint = `${url.replace(/\/+$/, '')}/trpc`;
  const headers: Record<string, string> = token ? { authorization: `Bearer ${token}` } : {};
  const eventSourceOptions: EventSourceInit = {
    fetch: (input, init) => fetch(input, { ...init, headers: { ...init.headers, ...headers } }),
  };
  return createTRPCClient<AppRouter>({
    links: [
      splitLink({
        condition: ({ type }) => type === 'subscription',
        true: httpSubscriptionLink({ url: endpoint, EventSource, eventSourceOptions }),
        false: httpLink({ url: endpoint, headers }),
      }),
    ],
  });
}
