import { randomUUID } from 'node:crypto';
import { cpSync } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import postgres from 'postgres';
import { describe, inject } from 'vitest';
import type { Database } from '../open.ts';
import { findPostgres, noPostgres } from './postgres.ts';

export { findPostgres, startPostgres } from './postgres.ts';

export type DatabaseKind = Database['kind'];

export interface TestDatabase extends AsyncDisposable {
  url?: string;
  dataDir: string;
}

/** A suite that needs a Postgres server. Where none is installed it is skipped, loudly. */
export function describeWithPostgres(name: string, suite: () => void): void {
  const missing = !findPostgres();
  if (missing) process.stderr.write(`\nSKIPPING "${name}". ${noPostgres}\n`);
  describe.skipIf(missing)(name, suite);
}

export function describeEachDatabase(name: string, suite: (kind: DatabaseKind) => void): void {
  describe(`${name} (embedded)`, () => suite('embedded'));
  describeWithPostgres(`${name} (server)`, () => suite('server'));
}

/** A migrated, empty database and a data folder, both removed on disposal. */
export async function createTestDatabase(kind: DatabaseKind): Promise<TestDatabase> {
  const response = await fetch(`${inject('templatesUrl')}/${kind}`);
  const template = await response.text();
  if (!response.ok) throw new Error(`Could not make the ${kind} template. ${template}`);
  const dataDir = await mkdtemp(join(tmpdir(), 'layover-test-'));
  const removeFolder = () => rm(dataDir, { recursive: true, force: true, maxRetries: 5 });
  if (kind === 'embedded') {
    cpSync(template, dataDir, { recursive: true });
    return { dataDir, [Symbol.asyncDispose]: removeFolder };
  }

  const name = `test_${randomUUID().replaceAll('-', '')}`;
  await administer(template, `create database ${name} template postgres`);
  return {
    url: new URL(name, template).href,
    dataDir,
    async [Symbol.asyncDispose]() {
      await administer(template, `drop database ${name} with (force)`);
      await removeFolder();
    },
  };
}

async function administer(template: string, command: string): Promise<void> {
  // A database cannot be copied while anyone is connected to it.
  const sql = postgres(new URL('template1', template).href, { max: 1, fetch_types: false });
  await sql.unsafe(command).finally(() => sql.end());
}
