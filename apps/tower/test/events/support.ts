import { createHmac, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { scheduleTicks } from '@layover/db/schema';
import { sql } from 'drizzle-orm';
import { expect } from 'vitest';
import type { controlledClock } from '../support/clock.ts';
import type { TestFactory } from '../support/tower.ts';

export async function serve(listener: RequestListener) {
  const server = createServer(listener).listen(0, '127.0.0.1');
  await once(server, 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    [Symbol.dispose]: () => void server.close().closeAllConnections(),
  };
}

/** Where notifications go. It keeps what it accepts, and answers with `status`, or with 0 hangs up. */
export async function startReceiver() {
  const state = {
    status: 200,
    attempts: [] as string[],
    got: [] as { path: string; headers: any; body: string; json: any }[],
  };
  const server = await serve(async (request, response) => {
    const body = await text(request);
    state.attempts.push(request.url!);
    if (state.status === 0) return void request.socket.destroy();
    if (state.status === 200)
      state.got.push({ path: request.url!, headers: request.headers, body, json: JSON.parse(body) });
    response.writeHead(state.status, { location: '/moved' }).end();
  });
  return Object.assign(state, server, {
    at: (path: string) => state.got.filter((each) => each.path === path),
  });
}

export async function post(url: string, body: string, headers: Record<string, string>) {
  const response = await fetch(url, { method: 'POST', body, headers });
  return { status: response.status, ...((await response.json()) as any) };
}

export const gitHubHeaders = (secret: string, event: string, body: string) => ({
  'content-type': 'application/json',
  'x-github-event': event,
  'x-github-delivery': randomUUID(),
  'x-hub-signature-256': `sha256=${createHmac('sha256', secret).update(body).digest('hex')}`,
});

export const ticksOf = ({ tower }: TestFactory) =>
  tower.db.select().from(scheduleTicks).orderBy(scheduleTicks.id);

/** Moves to the next tick, and gives what was recorded for it. */
export async function nextTick(factory: TestFactory, clock: ReturnType<typeof controlledClock>, ms: number) {
  const before = (await ticksOf(factory)).length;
  await clock.advance(factory, ms);
  await expect.poll(() => ticksOf(factory)).toHaveLength(before + 1);
  return (await ticksOf(factory)).at(-1)!.detail;
}

export const outboxOf = ({ tower }: TestFactory): Promise<any[]> =>
  tower.db.execute(sql`select * from pgboss.job where name = 'notifications'`) as any;

/** Spares a test the back-off, which goes by the database's clock. */
export async function retryNow({ tower }: TestFactory): Promise<void> {
  await tower.db.execute(
    sql`update pgboss.job set start_after = now() where name = 'notifications' and state = 'retry'`,
  );
  await tower.db.execute(sql`notify layover_notifications`);
}

export const listed = async ({ api }: TestFactory, filter: object = {}) =>
  (await api.itineraries.list.query({ limit: 500, ...filter })).items.reverse();
