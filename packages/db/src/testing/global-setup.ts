import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { TestProject } from 'vitest/node';
import { startPostgres, type TestPostgres } from './postgres.ts';

declare module 'vitest' {
  interface ProvidedContext {
    templatesUrl: string;
  }
}

/**
 * Makes each migrated template when a test first asks for it, so a run that needs no database pays
 * for none. Tests live in other processes, and so ask over HTTP.
 */
export default async function serveTemplates(project: TestProject) {
  const dataDir = await mkdtemp(join(tmpdir(), 'layover-template-'));
  const templates = new Map<string, Promise<string>>();
  let postgres: TestPostgres | undefined;

  async function makeTemplate(kind: string): Promise<string> {
    if (kind === 'server') postgres = await startPostgres({ fsync: 'off', max_connections: '300' });
    const url = kind === 'server' ? postgres?.url : undefined;
    const { openDatabase } = await import('../open.ts');
    await (await openDatabase({ url, dataDir, log: console.error })).close();
    return url ?? dataDir;
  }

  const secret = randomUUID();
  const server = createServer((request, response) => {
    const [, given, kind = ''] = request.url?.split('/') ?? [];
    if (given !== secret) return void response.writeHead(404).end();
    const template = templates.get(kind) ?? makeTemplate(kind);
    templates.set(kind, template);
    template.then(
      (location) => response.end(location),
      (error) => response.writeHead(500).end(String(error)),
    );
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  project.provide('templatesUrl', `http://127.0.0.1:${(server.address() as AddressInfo).port}/${secret}`);

  return async () => {
    server.close();
    await Promise.allSettled(templates.values());
    await postgres?.[Symbol.asyncDispose]();
    await rm(dataDir, { recursive: true, force: true });
  };
}
