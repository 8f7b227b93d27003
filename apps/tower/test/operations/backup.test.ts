import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { openDatabase, runText } from '@layover/db';
import { createTestDatabase, describeWithPostgres } from '@layover/db/testing';
import { expect, test } from 'vitest';
import { startReceiver } from '../events/support.ts';
import { runOnce } from '../support/solo.ts';
import { startFactory } from '../support/tower.ts';
import { anonymous, commit, createScratch, filesIn, teamIn, write } from '../workspaces/support.ts';
import { jsonAt, layoverAt, tablesOf, type Where } from './support.ts';

async function storedAt(where: Where) {
  const { db, close } = await openDatabase({ ...where, log() {} });
  return tablesOf(db).finally(close);
}

describeWithPostgres('backups', () => {
  test('one taken under load goes from the embedded database to a server and back, with nothing missing', async () => {
    await using scratch = createScratch();
    await using server = await createTestDatabase('server');
    await using embedded = await createTestDatabase('embedded');
    const [first, second] = [join(scratch.dir, 'first'), join(scratch.dir, 'second')];
    const repository = scratch.repository('app', { 'app.txt': 'one\n' });
    const sketch = teamIn(repository, '', { defaults: 'max_concurrent_runs = 1' });
    await using factory = await startFactory('embedded', sketch, { env: anonymous });

    const body = `"quotes" \\ \u2028 é 🛫 ${'x'.repeat(100_000)}`;
    const id = await factory.trigger('build', body);
    const live = await factory.next('developer');
    const printed = Array.from({ length: 100 }, (_, line) => `${line} ${'é'.repeat(500)}`).join('\n');
    await live.print(printed);
    await live.call('layover_memory_write', { text: 'Remember me' });
    commit(live.cwd, { 'committed.txt': 'committed' });
    write(live.cwd, { 'loose.txt': 'loose' });
    await live.send('tester', 'Test it');
    write(live.cwd, { 'later.txt': 'after the last save' });

    const before = await tablesOf(factory.tower.db);
    const acknowledged: string[] = [];
    let isLoaded = true;
    const load = (async () => {
      while (isLoaded && acknowledged.length < 2000) {
        acknowledged.push(await factory.trigger('review'));
        await new Promise((resolve) => setTimeout(resolve, 20));
      }
    })();
    await expect.poll(() => acknowledged.length).toBeGreaterThan(10);
    const early = [...acknowledged];
    await jsonAt(factory.database, 'backup', first).finally(() => {
      isLoaded = false;
    });
    await load;
    expect(statSync(first).mode & 0o777).toBe(0o600);
    expect(readdirSync(join(factory.database.dataDir, 'database')).sort()).toEqual(['lock', 'pgdata']);

    expect(await jsonAt(server, 'restore', first)).toMatchObject({ database: 'server', interrupted: 1 });
    const restored = await storedAt(server);
    const ids = restored.itineraries!.map((row) => JSON.parse(row).id);
    expect(ids).toEqual(expect.arrayContaining(early));
    // Each trigger writes these rows in one transaction, so a torn snapshot would have more of one.
    expect(restored.audit!.filter((row) => row.includes('"trigger"'))).toHaveLength(ids.length);
    expect(restored.tasks).toHaveLength(ids.length + 1);
    for (const table of ['audit', 'bodies', 'documents', 'document_entries', 'trees', 'versions'])
      expect(restored[table], table).toEqual(expect.arrayContaining(before[table]!));
    expect((await live.call('layover_status')).isError).toBe(false);

    await jsonAt(server, 'backup', second);
    const onServer = await storedAt(server);
    await jsonAt(embedded, 'restore', second);
    const back = await storedAt(embedded);
    expect(back.audit).toEqual(expect.arrayContaining(onServer.audit!));
    expect({ ...back, audit: [], engine: [] }).toEqual({ ...onServer, audit: [], engine: [] });
    expect((await layoverAt(embedded, 'logs', live.id, '--raw')).stdout).toContain(printed);

    await factory.restart({ dataDir: embedded.dataDir });
    expect(await factory.api.runs.show.query({ id: live.id })).toMatchObject({ status: 'interrupted' });
    for (const other of ids.filter((each) => each !== id))
      await factory.api.itineraries.cancel.mutate({ id: other });
    const files = { 'app.txt': 'one\n', 'committed.txt': 'committed', 'loose.txt': 'loose' };
    const testers = () => factory.puppets.started.filter(({ payload }) => payload.includes('Test it'));
    for (let turn = 0; turn < 2; turn++) {
      await expect.poll(() => testers().length).toBeGreaterThan(turn);
      const run = testers()[turn]!;
      expect(run.cwd).toContain(embedded.dataDir);
      expect(filesIn(run.cwd)).toEqual(files);
      if (run.agent === 'developer') expect(run.payload).toContain(body);
      await run.exit();
    }
    expect((await factory.quiet(id)).state).toBe('finished');
  }, 300_000);

  test('a message that was not delivered goes out after a restore, under the same id', async () => {
    await using scratch = createScratch();
    await using target = await createTestDatabase('server');
    using receiver = await startReceiver();
    const rest = '[[notify]]\nurl_from = "HOOK"\non = ["help"]';
    await using factory = await startFactory(
      'server',
      { agents: { solo: 'entry = true' }, rest },
      { env: {} },
    );
    await runOnce(factory, 'solo', (run) => run.call('layover_help', { summary: 'Which "one"?' }));
    const file = join(scratch.dir, 'backup');
    await jsonAt(factory.database, 'backup', file);
    await jsonAt(target, 'restore', file);
    const [job] = await runText(
      factory.tower.db,
      `select id from pgboss.job where name = 'notifications'`,
      [],
    );

    await factory.restart({ dataDir: target.dataDir, databaseUrl: target.url, env: { HOOK: receiver.url } });
    await expect.poll(() => receiver.got).toHaveLength(1);
    expect(receiver.got[0]!.headers['webhook-id']).toContain(job!.id);
    expect(JSON.parse(receiver.got[0]!.body).data.summary).toContain('Which "one"?');
  }, 300_000);

  test('a damaged file or a database in use is refused, and only an admin takes a backup', async () => {
    await using scratch = createScratch();
    await using factory = await startFactory('server', { agents: { solo: 'entry = true' } });
    await runOnce(factory, 'solo');
    const file = join(scratch.dir, 'backup');
    await jsonAt(factory.database, 'backup', file);
    const whole = readFileSync(file);
    const text = gunzipSync(whole).toString();
    const flipped = Buffer.from(whole);
    flipped[whole.length - 6]! ^= 1;
    const nowhere = { dataDir: join(scratch.dir, 'nowhere') };
    await using empty = await createTestDatabase('server');
    const emptyBefore = await storedAt(empty);

    const cases: [Buffer, Where, string][] = [
      [whole.subarray(0, -1), nowhere, 'damaged'],
      [flipped, nowhere, 'damaged'],
      [gzipSync(text.replace('{"end":true}\n', '')), nowhere, 'its end is missing'],
      [Buffer.from('[layover]'), nowhere, 'is not a backup'],
      [gzipSync(text.replace(/"migrations":\[/, '$&1,')), empty, 'does not know'],
      [gzipSync(text.replace(/^\["itn_\w+","test"/m, '["itn_other","test"')), empty, 'foreign key'],
      [whole, { ...empty, url: factory.database.url }, 'not empty'],
      [whole, factory.database, 'Another Layover process'],
    ];
    for (const [bytes, where, message] of cases) {
      writeFileSync(file, bytes);
      expect(await layoverAt(where, 'restore', file)).toMatchObject({
        code: 1,
        stderr: expect.stringContaining(message),
      });
    }
    expect(existsSync(nowhere.dataDir)).toBe(false);
    expect(await storedAt(empty)).toEqual(emptyBefore);

    expect((await layoverAt(factory.database, 'backup', factory.config)).stderr).toContain('is not a backup');
    const { token } = await factory.api.tokens.create.mutate({ name: 'ci', role: 'operator' });
    const ask = (headers: Record<string, string>) =>
      fetch(`${factory.tower.url}/backup`, { method: 'POST', headers });
    expect((await ask({})).status).toBe(401);
    expect((await ask({ authorization: `Bearer ${token}` })).status).toBe(403);
  }, 300_000);
});
