import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import which from 'which';
import { cleanUp } from '../../src/workspaces/clean-up.ts';
import { controlledClock, day } from '../support/clock.ts';
import { commit, createScratch, git, startTeam, teamIn, userGit, write } from './support.ts';

const withLfs = test.skipIf(!which.sync('git-lfs', { nothrow: true }));
const attributes = { '.gitattributes': '*.bin filter=lfs -text\n' };
const read = (folder: string, name: string) => readFileSync(join(folder, name), 'utf8');

function lfsRepository(scratch: ReturnType<typeof createScratch>) {
  const repository = scratch.repository('app');
  git(repository, 'lfs', 'install', '--local');
  commit(repository, { ...attributes, 'model.bin': 'weights' }, userGit);
  return repository;
}

withLfs('trees hold the contents of LFS files, and clean-up loses none that an agent added', async () => {
  await using scratch = createScratch();
  const repository = lfsRepository(scratch);
  const clock = controlledClock();
  await using factory = await startTeam(teamIn(repository), clock);
  const developer = await factory.begin('build');
  expect(read(developer.cwd, 'model.bin')).toBe('weights');
  expect(git(developer.cwd, 'status', '-s')).toBe('');
  const first = commit(developer.cwd, { 'model.bin': 'better weights' });
  commit(developer.cwd, { 'model.bin': 'best weights' });
  const marker = join(scratch.dir, 'ran');
  git(developer.cwd, 'config', 'filter.lfs.process', `touch ${marker}`);
  const lfsConfig = `[lfs "extension.x"]\nclean = touch ${marker}\nsmudge = touch ${marker}\n`;
  write(developer.cwd, { 'new.bin': 'uncommitted', '.lfsconfig': lfsConfig });
  await developer.send('tester', 'Test it');
  const tester = await factory.next('tester');
  expect([read(tester.cwd, 'model.bin'), read(tester.cwd, 'new.bin')]).toEqual([
    'best weights',
    'uncommitted',
  ]);
  await tester.exit();
  await developer.finish();
  await factory.quiet(developer.itineraryId);

  await clock.advance(factory, 3 * day);
  await cleanUp(factory.tower);
  expect([existsSync(developer.cwd), existsSync(marker)]).toEqual([false, false]);
  expect(git(repository, 'cat-file', '--filters', `${first}:model.bin`)).toBe('better weights');
  expect(git(repository, 'cat-file', '--filters', `refs/layover/runs/${developer.id}:new.bin`)).toBe(
    'uncommitted',
  );
  expect(await factory.inbox()).toEqual([]);
});

withLfs('a clone fetches LFS contents from its origin', async () => {
  await using scratch = createScratch();
  const repo = `repo = ${JSON.stringify(lfsRepository(scratch))}`;
  await using factory = await startTeam(teamIn('.', repo, { layover: '' }));
  expect(read((await factory.begin('build')).cwd, 'model.bin')).toBe('weights');
});

withLfs('a checkout gets LFS contents from an origin on this machine', async () => {
  await using scratch = createScratch();
  const origin = lfsRepository(scratch);
  const repository = join(scratch.dir, 'checkout');
  git(scratch.dir, 'clone', '-q', origin, repository);
  await using factory = await startTeam(teamIn(repository));
  expect(read((await factory.begin('build')).cwd, 'model.bin')).toBe('weights');
  const ref = commit(origin, { 'model.bin': 'newer weights' }, userGit);
  git(repository, 'remote', 'set-url', 'origin', String(pathToFileURL(join(origin, '.git'))));
  expect(read((await factory.begin('review', { ref })).cwd, 'model.bin')).toBe('newer weights');
});

test('the agent and people are told of a file that stays a pointer, and no server that a tree names is asked', async () => {
  await using scratch = createScratch();
  let requests = 0;
  const server = createServer((_, response) => response.writeHead(404).end(`${++requests}`));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  using _ = { [Symbol.dispose]: () => server.close() };
  const repository = scratch.repository('app', {
    ...attributes,
    '.lfsconfig': `[lfs]\nurl = http://127.0.0.1:${(server.address() as AddressInfo).port}\n`,
    'model.bin': `version https://git-lfs.github.com/spec/v1\noid sha256:${'a'.repeat(64)}\nsize 7\n`,
  });
  await using factory = await startTeam(teamIn(repository));
  const developer = await factory.begin('build');
  const told = 'a pointer in place of 1 file, such as "model.bin"';
  expect(developer.payload).toContain(told);
  expect((await developer.finish()).workspace?.trouble).toContain(told);
  expect(await factory.inbox()).toMatchObject([{ kind: 'incident', summary: expect.stringContaining(told) }]);
  expect(requests).toBe(0);
});
