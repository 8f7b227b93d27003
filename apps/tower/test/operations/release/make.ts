// Run by `npm run release-fixture`. It is a test only to borrow the puppets.
import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { homedir, hostname, tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { brotliCompressSync, constants, gunzipSync, gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import manifest from '../../../package.json' with { type: 'json' };
import { restoreBackup } from '../../../src/backup/restore.ts';
import { join as joinTeam } from '../../accounts/support.ts';
import { controlledClock, hour } from '../../support/clock.ts';
import { routes, startFactory, type TestFactory } from '../../support/tower.ts';
import { anonymous, commit, createScratch, write } from '../../workspaces/support.ts';
import { jsonAt } from '../support.ts';

const checkout = fileURLToPath(new URL('../../../../..', import.meta.url));
const folder = fileURLToPath(new URL(`../fixtures/releases/${manifest.version}`, import.meta.url));

const sketchIn = (repository: string) => ({
  layover: `work_dir = ${JSON.stringify(repository)}`,
  defaults: 'max_concurrent_runs = 1',
  agents: { developer: 'access = "read-write"\nrunner = "paid"', tester: '' },
  rest: `[pipelines.build]\nentry = "developer"\nworkspace = "per-itinerary"
[pipelines.hourly]\nentry = "tester"\ntrigger = { every = "1h" }
[[notify]]\nurl_from = "HOOK"\non = ["help"]
${routes('developer -> tester')}`,
});

async function doSomeOfEverything(factory: TestFactory): Promise<void> {
  await joinTeam(factory, 'admin@example.com', 'admin');
  await factory.api.users.invite.mutate({ email: 'invited@example.com', role: 'viewer' });
  await factory.api.tokens.create.mutate({ name: 'service', role: 'operator' });
  const id = await factory.trigger('build', 'Add a greeting', { key: 'greeting' });
  const developer = await factory.next('developer');
  commit(developer.cwd, { 'greeting.txt': 'Héllo\n' });
  write(developer.cwd, { 'notes.txt': 'Not committed\n' });
  await developer.print('Wrote the greeting');
  await developer.spend(0.25);
  await developer.call('layover_memory_write', { text: 'Greetings live in greeting.txt.' });
  await developer.call('layover_logbook_append', { text: 'Added a greeting.' });
  await developer.call('layover_learn', { text: 'Text files here end with a line break.' });
  await developer.call('layover_help', { summary: 'Which language should it be in?' });
  await developer.send('tester', 'Test it');
  await developer.exit();
  const tester = await factory.next('tester');
  await tester.call('layover_report', { headline: 'It greets', outcome: 'success', data: { passed: 1 } });
  await tester.call('layover_wait', { until: '2d', because: 'CI is slow' });
  await tester.exit();
  await factory.quiet(id);
  await factory.trigger('build', 'Stay live');
  await factory.next('developer');
}

test('the release fixture', async () => {
  await using scratch = createScratch();
  const clock = controlledClock();
  const repository = scratch.repository('app', { 'app.txt': 'one\n' });
  await using factory = await startFactory('embedded', sketchIn(repository), { ...clock, env: anonymous });
  await doSomeOfEverything(factory);
  await clock.advance(factory, hour);
  const taken = join(scratch.dir, 'taken');
  await jsonAt(factory.database, 'backup', taken);

  const neutral = {
    [factory.tower.supervisor.options.machineId]: 'machine',
    [`"${hostname()}"`]: '"host"',
    [factory.database.dataDir]: '/var/lib/layover',
    [factory.dir]: '/srv/factory',
    [scratch.dir]: '/srv',
    [checkout]: '/srv/layover/',
    [process.execPath]: 'node',
  };
  const text = Object.entries(neutral).reduce(
    (scrubbed, [own, word]) => scrubbed.replaceAll(own, word),
    gunzipSync(readFileSync(taken)).toString(),
  );
  mkdirSync(folder, { recursive: true });
  const backup = join(folder, 'backup.gz');
  writeFileSync(backup, gzipSync(text));
  // A folder that never held this machine's paths has none in its dead rows or its log either.
  const dataDir = join(scratch.dir, 'data');
  const { rows } = await restoreBackup(backup, { dataDir, log() {} });
  writeFileSync(join(folder, 'rows.json'), `${JSON.stringify(rows, null, 2)}\n`);
  const flags = ['--owner=0', '--group=0', '--numeric-owner'];
  const tar = execFileSync('tar', ['-cf', '-', ...flags, 'database/pgdata', 'tower-id'], {
    cwd: dataDir,
    maxBuffer: 2 ** 30,
  });
  for (const path of [checkout, `${homedir()}/`, join(tmpdir(), 'layover'), process.execPath])
    expect([text.includes(path), tar.includes(path)], path).toEqual([false, false]);
  const params = { [constants.BROTLI_PARAM_QUALITY]: 9, [constants.BROTLI_PARAM_LGWIN]: 24 };
  writeFileSync(join(folder, 'data-folder.tar.br'), brotliCompressSync(tar, { params }));
});
