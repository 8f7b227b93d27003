import { createTRPCClient, httpLink, httpSubscriptionLink, splitLink, type TRPCClient } from '@trpc/client';
import type { inferRouterInputs, inferRouterOutputs } from '@trpc/server';
import { EventSource, type EventSourceInit } from 'eventsource';
import type { AppRouter } from './router.ts';

export { isTRPCClientError } from '@trpc/client';
export type { AppRouter };
export type Client = TRPCClient<AppRouter>;
export type Inputs = inferRouterInputs<AppRouter>;
export type Outputs = inferRouterOutputs<AppRouter>;
export type ItineraryView = Outputs['itineraries']['show'];

/** A proxy's error page would come out as a fault in its JSON, and its status would be lost. */
async function fetchAnswer(input: string, init?: RequestInit): Promise<Response> {
  const response = await fetch(input, init);
  const { ok, status } = response;
  if (ok || response.headers.get('content-type')?.includes('json')) return response;
  await response.body?.cancel();
  throw Object.assign(new Error(`Something in front of the Tower answered HTTP ${status}.`), { status });
}

/** A typed client for the Tower at `url`. Subscriptions reconnect by themselves. */
export function createClient({ url, token }: { url: string; token?: string }): Client {
  const endpoint = `${url.replace(/\/+$/, '')}/trpc`;
  const headers: Record<string, string> = token ? { authorization: `Bearer ${token}` } : {};
  const eventSourceOptions: EventSourceInit = {
    async fetch(input, init) {
      const response = await fetch(input, { ...init, headers: { ...init.headers, ...headers } });
      if (response.status < 502) return response;
      // A proxy answers so while the Tower restarts. EventSource gives up on a status, but not on a failure.
      await response.body?.cancel();
      throw new Error(`The Tower is out of reach (HTTP ${response.status}).`);
    },
  };
  return createTRPCClient<AppRouter>({
    links: [
      splitLink({
        condition: ({ type }) => type === 'subscription',
        true: httpSubscriptionLink({ url: endpoint, EventSource, eventSourceOptions }),
        false: httpLink({ url: endpoint, headers, fetch: fetchAnswer }),
      }),
    ],
  });
}
