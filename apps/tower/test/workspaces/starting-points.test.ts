import { once } from 'node:events';
import { cpSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { type AddressInfo, createServer, type Socket } from 'node:net';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, onTestFinished, test, vi } from 'vitest';
import { commit, createScratch, filesIn, git, startTeam, teamIn, userGit, write } from './support.ts';

test('work starts from a ref, which is fetched if need be, and a bad one is refused', async () => {
  await using scratch = createScratch();
  const origin = scratch.repository('origin', { 'app.txt': 'one' });
  const repository = join(scratch.dir, 'app');
  git(scratch.dir, 'clone', '-q', origin, repository);
  git(repository, 'remote', 'set-url', 'origin', '../origin');
  git(origin, 'switch', '-q', '--detach');
  const propose = (text: string) =>
    git(origin, 'update-ref', 'refs/pull/7/head', commit(origin, { 'app.txt': text }, userGit));
  await using factory = await startTeam(teamIn(repository));

  propose('proposed');
  const developer = await factory.begin('build', { ref: 'refs/pull/7/head' });
  expect(filesIn(developer.cwd)).toEqual({ 'app.txt': 'proposed' });
  const head = commit(developer.cwd, { 'app.txt': 'mended' });
  git(developer.cwd, 'push', '-q');
  expect(git(origin, 'rev-parse', developer.branch)).toBe(head);
  propose('amended');
  const tester = await factory.begin('review', { ref: 'refs/pull/7/head' });
  expect(git(tester.cwd, 'diff', 'origin/main...HEAD')).toContain('+amended');

  for (const ref of ['--upload-pack=true', 'main:refs/heads/other', 'refs/heads/*'])
    expect((await factory.refusal('build', { ref })).summary).toContain('is not a name that git allows');
  expect((await factory.refusal('build', { ref: 'nowhere' })).summary).toMatch(
    /"nowhere" could not be fetched/,
  );
  expect((await factory.refusal('shared', { ref: 'main' })).summary).toContain('per-itinerary');
});

test('`repo` is cloned with its submodules, and its shared tree follows the branch', async () => {
  await using scratch = createScratch();
  const origin = scratch.repository('origin', { 'app.txt': 'main' });
  scratch.repository('lib', { 'lib.txt': 'library' });
  git(origin, 'switch', '-qc', 'develop');
  userGit(origin, 'submodule', 'add', '-q', '../lib', 'lib');
  commit(origin, { 'app.txt': 'develop' }, userGit);
  const cloning = (lines: string) => teamIn('unused', lines);
  await using factory = await startTeam(cloning(`repo = "${pathToFileURL(origin)}"\nbranch = "develop"`));

  const own = await factory.begin('build');
  expect(filesIn(own.cwd)).toMatchObject({ 'app.txt': 'develop', 'lib/lib.txt': 'library' });
  const head = commit(own.cwd, { 'app.txt': 'changed' });
  git(own.cwd, 'push', '-q');
  expect(git(origin, 'rev-parse', own.branch)).toBe(head);
  expect((await own.finish()).workspace).toMatchObject({ stat: { files: 1 }, trouble: null });

  await (await factory.begin('shared')).finish();
  commit(origin, { 'app.txt': 'newer' }, userGit);
  const shared = await factory.begin('shared');
  expect(filesIn(shared.cwd)['app.txt']).toBe('newer');
  expect(git(shared.cwd, 'status', '-sb')).toBe('## develop');

  await factory.push(cloning(`repo = "${origin}"`));
  expect(filesIn((await factory.begin('review')).cwd)['app.txt']).toBe('newer');
  await factory.push(cloning(`repo = "${origin}"\nbranch = "nowhere"`));
  expect((await factory.refusal('build')).summary).toContain('has no branch "nowhere"');
  await factory.push(cloning(`repo = "${origin}-missing"`));
  expect((await factory.refusal('build')).summary).toMatch(/origin-missing could not be fetched/);
});

test("a submodule's commit that has come without its files, as in a fetch under way, is fetched", async () => {
  await using scratch = createScratch();
  const origin = scratch.repository('origin', { 'app.txt': 'one' });
  const lib = scratch.repository('lib', { 'lib.txt': 'old' });
  userGit(origin, 'submodule', 'add', '-q', '../lib', 'lib');
  userGit(origin, 'commit', '-qm', 'Add lib');
  await using factory = await startTeam(teamIn('unused', `repo = "${pathToFileURL(origin)}"`));
  const store = join((await factory.begin('build')).cwd, '../../store.git');

  const id = commit(lib, { 'lib.txt': 'new' }, userGit);
  git(origin, 'update-index', '--cacheinfo', `160000,${id},lib`);
  userGit(origin, 'commit', '-qm', 'Update lib');
  const object = join('objects', id.slice(0, 2), id.slice(2));
  cpSync(join(lib, '.git', object), join(store, object));
  expect(filesIn((await factory.begin('build')).cwd)['lib/lib.txt']).toBe('new');
});

test('cancelling ends a clone that hangs', async () => {
  const server = createServer().listen(0, '127.0.0.1');
  onTestFinished(() => void server.close());
  await once(server, 'listening');
  const repo = `http://127.0.0.1:${(server.address() as AddressInfo).port}/app.git`;
  await using factory = await startTeam(teamIn('unused', `repo = "${repo}"`));
  const connected = once(server, 'connection');
  const id = await factory.trigger('build');
  const [socket] = (await connected) as [Socket];
  const closed = new Promise((resolve) =>
    socket
      .on('error', () => {})
      .on('close', resolve)
      .resume(),
  );
  await factory.api.itineraries.cancel.mutate({ id });
  expect(await factory.settled((await factory.show(id)).runs[0]!)).toMatchObject({ status: 'cancelled' });
  await closed;
});

test.each([['--depth=1'], ['--filter=blob:none']])('a checkout cloned with %s works', async (option) => {
  await using scratch = createScratch();
  const origin = scratch.repository('origin', { 'app.txt': 'one' });
  commit(origin, { 'app.txt': 'two' }, userGit);
  git(origin, 'config', 'uploadpack.allowFilter', 'true');
  const repository = join(scratch.dir, 'app');
  git(scratch.dir, 'clone', '-q', option, String(pathToFileURL(origin)), repository);
  await using factory = await startTeam(teamIn(repository));
  const developer = await factory.begin('build');
  const head = commit(developer.cwd, { 'app.txt': 'three' });
  expect(git(developer.cwd, 'log', '--oneline')).toContain('Change app.txt');
  expect((await developer.finish()).workspace).toMatchObject({ stat: { files: 1 }, trouble: null });
  expect(git(repository, 'rev-parse', developer.branch)).toBe(head);
  git(repository, 'fsck', '--connectivity-only');
});

test('a tracked subfolder is in the repository; any other folder is plain, and costs no git per hop', async () => {
  await using scratch = createScratch();
  const repository = scratch.repository('app', {
    'api/a.txt': 'a',
    'web/b.txt': 'b',
    'workspace/.gitkeep': '',
    '.gitignore': 'tmp\n',
  });
  write(repository, { 'tmp/x': '', 'api/draft.txt': 'draft' });
  await using factory = await startTeam(teamIn(join(repository, 'api')));
  const tester = await factory.begin('review');
  expect(tester.cwd.startsWith(repository)).toBe(false);
  expect(filesIn(tester.cwd)).toEqual({ 'a.txt': 'a', 'draft.txt': 'draft' });
  expect(existsSync(join(tester.cwd, '../web/b.txt'))).toBe(true);
  await tester.finish();

  const calls = join(scratch.dir, 'calls');
  write(scratch.dir, { calls: '' });
  const realGit = join(git(scratch.dir, '--exec-path'), 'git');
  mkdirSync(join(scratch.dir, 'bin'));
  writeFileSync(join(scratch.dir, 'bin/git'), `#!/bin/sh\nprintf x >> '${calls}'\nexec '${realGit}' "$@"\n`, {
    mode: 0o755,
  });
  vi.stubEnv('PATH', `${join(scratch.dir, 'bin')}:${process.env.PATH}`);
  onTestFinished(() => void vi.unstubAllEnvs());
  for (const folder of [join(repository, 'tmp'), join(repository, 'workspace'), join(scratch.dir, 'plain')]) {
    const sketch = teamIn(folder);
    await factory.push({ ...sketch, rest: sketch.rest!.replace('"per-itinerary"', '"shared"') });
    const developer = await factory.begin('shared');
    await developer.send('tester', 'Test it');
    const reader = await factory.next('tester');
    expect([developer.cwd, reader.cwd]).toEqual([folder, folder]);
    await reader.exit();
    expect((await developer.finish()).workspace).toBeNull();
  }
  // Once for each folder that lies in a repository.
  expect(readFileSync(calls, 'utf8')).toBe('xx');
  await factory.push(teamIn(join(repository, 'tmp')));
  expect((await factory.refusal('build')).summary).toContain('needs a git repository');
});
