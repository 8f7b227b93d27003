import { request } from 'node:http';
import { createTRPCClient, httpLink } from '@trpc/client';
import { expect } from 'vitest';
import { type AppRouter, type Client, createClient } from '../../src/api/client.ts';
import type { FactorySketch, TestFactory } from '../support/tower.ts';

export const password = 'correct horse battery';
export const secretOf = (link: string | undefined) => new URL(link!).hash.slice(1);

export const twoPipelines: FactorySketch = {
  agents: { builder: '', deployer: '' },
  rest: '[pipelines.build]\nentry = "builder"\n[pipelines.deploy]\nentry = "deployer"',
};

/** A client that keeps cookies and sends Origin, as a page does. */
export function browser(url: string, extra: Record<string, string> = {}) {
  const jar = new Map<string, string>();
  const setCookies: string[] = [];
  const cookie = () => [...jar].map(([name, value]) => `${name}=${value}`).join('; ');
  async function visit(input: string | URL, init: RequestInit = {}) {
    const headers = { ...init.headers, ...(init.method === 'POST' && { origin: url }), ...extra };
    const response = await fetch(input, {
      ...init,
      redirect: 'manual',
      headers: { ...headers, cookie: cookie() },
    });
    for (const line of response.headers.getSetCookie()) {
      setCookies.push(line);
      const [, name, value] = /^([^=]+)=([^;]*)/.exec(line)!;
      if (value) jar.set(name!, value);
      else jar.delete(name!);
    }
    return response;
  }
  const api = createTRPCClient<AppRouter>({ links: [httpLink({ url: `${url}/trpc`, fetch: visit as any })] });
  return { api, jar, cookie, setCookies, visit };
}

/** Invites someone, and gives their signed-in browser. */
export async function join(factory: TestFactory, email: string, role: 'viewer' | 'operator' | 'admin') {
  const { link } = await factory.api.users.invite.mutate({ email, role });
  const person = browser(factory.tower.url);
  await person.api.auth.accept.mutate({ secret: secretOf(link), password });
  return person;
}

export async function tokenClient(maker: Client, url: string, input: object = {}) {
  const { id, token } = await maker.tokens.create.mutate({ name: 'service', ...input });
  return { id, token, api: createClient({ url, token }) };
}

/** `OK`, or the code of the refusal. */
export const codeOf = (call: Promise<unknown>): Promise<string> =>
  call.then(
    () => 'OK',
    (error) => error.data?.code ?? Promise.reject(error),
  );

/** Unlike `fetch`, this sends any `Host`. */
export function post(url: string, headers: Record<string, string>, body: unknown = {}) {
  return new Promise<{ status: number; text: string }>((resolve, reject) => {
    const accept = 'application/json, text/event-stream';
    const options = { method: 'POST', headers: { 'content-type': 'application/json', accept, ...headers } };
    request(url, options, async (response) =>
      resolve({ status: response.statusCode!, text: (await response.toArray()).join('') }),
    )
      .on('error', reject)
      .end(JSON.stringify(body));
  });
}

/** Subscribes, and keeps what comes. `ended` is the code of the error that ended it, or `COMPLETE`. */
export function listen(procedure: any, input?: unknown) {
  const heard = { events: [] as any[], ended: undefined as string | undefined };
  const subscription = procedure.subscribe(input, {
    onData: (event: unknown) => heard.events.push(event),
    onError: (error: any) => Object.assign(heard, { ended: error.data?.code ?? error.message }),
    onStopped: () => Object.assign(heard, { ended: 'COMPLETE' }),
  });
  return Object.assign(heard, {
    /** `OK` once there is an event, unless it ends first. */
    async first(): Promise<string> {
      await expect
        .poll(() => heard.events.length > 0 || heard.ended !== undefined, { interval: 2 })
        .toBe(true);
      return heard.ended ?? 'OK';
    },
    [Symbol.dispose]: () => subscription.unsubscribe(),
  });
}
