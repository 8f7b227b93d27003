import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { brotliDecompressSync } from 'node:zlib';
import { describeWithPostgres, startPostgres } from '@layover/db/testing';
import { pino } from 'pino';
import { describe, expect, test } from 'vitest';
import { createClient } from '../../src/api/client.ts';
import { restoreBackup } from '../../src/backup/restore.ts';
import { startTower } from '../../src/tower.ts';
import { browser, password } from '../accounts/support.ts';
import { controlledClock } from '../support/clock.ts';
import { createScratch } from '../workspaces/support.ts';
import { tablesOf, type Where } from './support.ts';

const releases = fileURLToPath(new URL('fixtures/releases', import.meta.url));

async function expectWhole(folder: string, { dataDir, url }: Where): Promise<void> {
  const { now } = controlledClock('2027-03-01T02:00:00Z');
  const log = pino({ enabled: false });
  const tower = await startTower({
    dataDir,
    databaseUrl: url,
    address: '127.0.0.1:0',
    visiting: true,
    log,
    now,
  });
  await using _ = { [Symbol.asyncDispose]: () => tower.stop() };
  const api = createClient({ url: tower.url, token: tower.localToken });

  const {
    towers,
    'undelivered messages': messages,
    ...rows
  } = JSON.parse(readFileSync(join(folder, 'rows.json'), 'utf8'));
  const tables = await tablesOf(tower.db);
  for (const [name, count] of Object.entries<number>(rows))
    expect(tables[name]?.length, name).toBeGreaterThanOrEqual(count);
  expect(await tower.db.execute(`select from pgboss.job where name = 'notifications'`)).toHaveLength(
    messages,
  );

  const { items } = await api.itineraries.list.query({});
  const [scheduled, live, done] = await Promise.all(
    items.map(({ id }) => api.itineraries.show.query({ id })),
  );
  expect(scheduled).toMatchObject({ state: 'working', runs: [] });
  expect(live!.runs).toMatchObject([{ status: 'interrupted' }]);
  expect(done).toMatchObject({ cost: { usd: 0.25 }, result: { headline: 'It greets' } });
  const { id } = done!.runs[0]!;
  expect(JSON.stringify(await api.runs.transcript.query({ id }))).toContain('Wrote the greeting');
  expect(JSON.stringify(await api.runs.diff.query({ id }))).toContain('Héllo');
  expect(JSON.stringify(await api.memory.show.query({ agent: 'developer' }))).toContain('Greetings live');
  const person = browser(tower.url);
  await person.api.auth.login.mutate({ email: 'admin@example.com', password });
  expect(await person.api.auth.me.query()).toMatchObject({ role: 'admin' });
}

describe.each(readdirSync(releases))('what release %s wrote', (release) => {
  const folder = join(releases, release);

  test('its data folder opens whole', async () => {
    await using scratch = createScratch();
    const input = brotliDecompressSync(readFileSync(join(folder, 'data-folder.tar.br')));
    execFileSync('tar', ['-xf', '-'], { cwd: scratch.dir, input });
    await expectWhole(folder, { dataDir: scratch.dir });
  });

  describeWithPostgres('on a server', () => {
    test('its backup restores whole', async () => {
      await using scratch = createScratch();
      await using server = await startPostgres();
      const where = { dataDir: scratch.dir, url: server.url };
      await restoreBackup(join(folder, 'backup.gz'), { ...where, log() {} });
      await expectWhole(folder, where);
    });
  });
});
