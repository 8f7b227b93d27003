import { maxRequestBytes } from '@layover/mcp';
import { fetchRequestHandler } from '@trpc/server/adapters/fetch';
import { sql } from 'drizzle-orm';
import { Hono } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { localAdmin } from '../accounts/actor.ts';
import { appRouter } from '../api/router.ts';
import type { Tower } from '../context.ts';
import { sha256 } from '../ids.ts';
import { mcpEndpoint } from '../mcp/endpoint.ts';
import { bearerOf } from './bearer.ts';
import { explainError } from './explain-error.ts';

export function createApp(
  tower: Tower,
  { localToken, isReady }: { localToken: string; isReady(): boolean },
): Hono {
  const app = new Hono();
  const mcp = mcpEndpoint(tower);
  const localHash = sha256(localToken);

  app.get('/healthz', (c) => c.text('ok\n'));
  app.get('/readyz', async (c) => {
    const ready = isReady() && (await tower.db.execute(sql`select 1`).then(Boolean, () => false));
    return ready ? c.text('ready\n') : c.text('not ready\n', 503);
  });

  app.use(
    bodyLimit({
      maxSize: maxRequestBytes,
      onError: (c) => c.json({ error: 'This request is over the limit of 16 MiB. Send less at once.' }, 413),
    }),
  );
  app.all('/mcp', (c) => mcp(c.req.raw));
  app.all('/trpc/*', (c) =>
    fetchRequestHandler({
      endpoint: '/trpc',
      req: c.req.raw,
      router: appRouter,
      createContext: () => ({
        tower,
        actor: sha256(bearerOf(c.req.raw) ?? '') === localHash ? localAdmin : undefined,
      }),
    }),
  );
  app.onError((error, c) => {
    const { code, message } = explainError(tower.log, error);
    return c.json({ error: message }, code === 'unavailable' ? 503 : 500);
  });
  return app;
}
