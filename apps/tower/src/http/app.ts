import type { HttpBindings } from '@hono/node-server';
import { fetchRequestHandler } from '@trpc/server/adapters/fetch';
import { sql } from 'drizzle-orm';
import { Hono } from 'hono';
import { appRouter } from '../api/router.ts';
import type { Tower } from '../context.ts';
import { mcpEndpoint } from '../mcp/endpoint.ts';
import { webhookRoutes } from '../webhooks/routes.ts';
import { explainError } from './explain-error.ts';
import { limitSize } from './limit-size.ts';
import { oidcRoutes } from './oidc-routes.ts';
import { permit } from './permit.ts';
import { sameSiteOnly } from './same-site.ts';
import { type Gate, Visit } from './visit.ts';

export function createApp(tower: Tower, gate: Gate & { isReady(): boolean }): Hono {
  const app = new Hono();
  const mcp = mcpEndpoint(tower);
  let scrape: Promise<() => Promise<Response>> | undefined;

  app.get('/healthz', (c) => c.text('ok\n'));
  app.get('/readyz', async (c) => {
    const ready = gate.isReady() && (await tower.db.execute(sql`select 1`).then(Boolean, () => false));
    return ready ? c.text('ready\n') : c.text('not ready\n', 503);
  });

  app.use(limitSize);
  // A signature is all that counts here, so a tunnel can bring events under a name that opens nothing else.
  app.route('/hooks', webhookRoutes(tower));
  app.use(sameSiteOnly(gate.site));
  app.all('/mcp', (c) => mcp(c.req.raw));
  app.all('/mcp/operator', async (c) =>
    (await import('../mcp/operator.ts')).operatorEndpoint({ tower, visit: new Visit(tower, gate, c) }),
  );
  app.get('/metrics', permit(tower, gate, 'viewer'), async () => {
    scrape ??= import('../telemetry/metrics.ts').then(({ startMetrics }) => startMetrics(tower));
    return (await scrape)();
  });
  app.post('/backup', permit(tower, gate, 'admin'), async (c) =>
    (await import('../backup/endpoint.ts')).backupEndpoint(
      tower,
      c.var.actor,
      (c.env as HttpBindings).outgoing,
    ),
  );
  if (gate.site.oidc) app.route('/auth/oidc', oidcRoutes(tower, gate, gate.site.oidc));
  app.get('/', (c) =>
    c.text(
      gate.site.publicUrl === tower.url
        ? 'This Layover Tower runs without the console.\n'
        : `This is a Layover Tower's API. Its console is at ${gate.site.publicUrl}\n`,
    ),
  );
  // The console's pages, where a link leads if there is no console.
  app.on('GET', ['/setup', '/invite', '/reset'], (c) =>
    c.text("This Tower runs without the console. Use this link in a terminal: layover users accept 'LINK'\n"),
  );
  app.all('/trpc/*', (c) => {
    const visit = new Visit(tower, gate, c);
    return fetchRequestHandler({
      endpoint: '/trpc',
      req: visit.request,
      router: appRouter,
      createContext: () => ({ tower, visit }),
      responseMeta: () => ({ headers: visit.answerHeaders }),
      maxBatchSize: 50,
    });
  });
  app.onError((error, c) => {
    const { code, message } = explainError(tower.log, error);
    return c.json({ error: message }, code === 'unavailable' ? 503 : 500);
  });
  return app;
}
