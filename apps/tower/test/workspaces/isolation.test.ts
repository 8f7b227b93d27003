import { existsSync, mkdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { cleanUp } from '../../src/workspaces/clean-up.ts';
import {
  anonymous,
  commit,
  createScratch,
  filesIn,
  git,
  startTeam,
  teamIn,
  userGit,
  write,
} from './support.ts';

test("a tree has its own refs, outlasts pruning in the user's repository, and respects the user's use of its branch", async () => {
  await using scratch = createScratch();
  const repository = scratch.repository('app', { 'app.txt': 'one' });
  const main = git(repository, 'rev-parse', 'main');
  git(repository, 'switch', '-qc', 'doomed');
  commit(repository, { 'doomed.txt': 'only here' }, userGit);
  git(repository, 'switch', '-q', 'main');
  await using factory = await startTeam(teamIn(repository));
  const developer = await factory.begin('build', { ref: 'doomed' });

  git(repository, 'branch', '-qD', 'doomed', developer.branch);
  git(repository, 'update-ref', '-d', `refs/layover/placed/${developer.branch}`);
  git(repository, 'reflog', 'expire', '--expire=now', '--all');
  git(repository, 'gc', '-q', '--prune=now');
  git(developer.cwd, 'fsck', '--connectivity-only');
  const head = commit(developer.cwd, { 'app.txt': 'two' });
  git(developer.cwd, 'branch', '-f', 'main', head);
  await developer.finish();
  expect(git(repository, 'rev-parse', 'main', developer.branch)).toBe(`${main}\n${head}`);
  expect(git(repository, 'show', `${developer.branch}:doomed.txt`)).toBe('only here');

  const other = await factory.begin('build');
  git(repository, 'switch', '-q', other.branch);
  commit(other.cwd, { 'app.txt': 'three' });
  expect((await other.finish()).workspace?.trouble).toContain('it is checked out');
  expect(git(repository, 'rev-parse', 'HEAD')).toBe(main);
});

test.each(['build', 'shared'])(
  "the Tower's git runs no hook, filter or monitor that a run set up (%s)",
  async (pipeline) => {
    await using scratch = createScratch();
    const repository = scratch.repository('app', { 'app.txt': 'one' });
    userGit(repository, 'submodule', 'add', '-q', scratch.repository('lib', { 'lib.txt': 'library' }), 'lib');
    userGit(repository, 'commit', '-qm', 'Add lib');
    const marker = join(scratch.dir, 'ran');
    const script = join(scratch.dir, 'script');
    writeFileSync(script, `#!/bin/sh\ntouch '${marker}'\n`, { mode: 0o755 });
    await using factory = await startTeam(teamIn(repository, 'keep = "0s"'));
    const developer = await factory.begin(pipeline);

    for (const folder of [developer.cwd, join(developer.cwd, 'lib')]) {
      const hooks = join(git(folder, 'rev-parse', '--absolute-git-dir'), 'hooks');
      mkdirSync(hooks, { recursive: true });
      for (const hook of ['reference-transaction', 'post-index-change', 'post-checkout', 'pre-auto-gc'])
        symlinkSync(script, join(hooks, hook));
      const keys =
        'core.fsmonitor core.alternateRefsCommand filter.x.clean filter.x.smudge diff.x.textconv diff.external';
      for (const key of keys.split(' ')) git(folder, 'config', key, script);
      write(folder, { '.gitattributes': '* filter=x diff=x\n', 'app.txt': 'two', 'lib.txt': 'patched' });
    }
    await developer.send('tester', 'Test it');
    const tester = await factory.next('tester');
    expect(filesIn(tester.cwd)).toEqual(filesIn(developer.cwd));
    await tester.exit();
    expect((await developer.finish()).workspace).toMatchObject({ stat: { files: 6 }, trouble: null });
    await factory.quiet(developer.itineraryId);
    await cleanUp(factory.tower);
    expect(existsSync(marker)).toBe(false);
    // The same settings do take effect in the user's own git.
    if (pipeline === 'shared') git(repository, 'status');
    expect(existsSync(marker)).toBe(pipeline === 'shared');
  },
);

test('a diff holds only what its run changed, masked and bounded', async () => {
  await using scratch = createScratch();
  const repository = scratch.repository('app', {
    'app.txt': 'one\n',
    'was-file': 'x\n',
    'was-folder/a': 'x\n',
  });
  write(repository, { 'mine.txt': 'the user wrote this\n' });
  const sketch = teamIn(repository, '', { defaults: 'env_from = "KEY"' });
  await using factory = await startTeam(sketch, {
    env: { ...anonymous, KEY: 'first-secret-line\nsecond-secret-line' },
  });
  const first = await factory.begin('shared');
  expect(first.cwd).toBe(repository);
  for (const name of ['was-file', 'was-folder']) rmSync(join(repository, name), { recursive: true });
  write(repository, {
    'app.txt': `${first.env.KEY}\n${first.env.LAYOVER_TOKEN}\n`,
    'was-file/é "b"\n.bin': '\0',
    'was-folder': 'y\n',
  });
  await first.finish();
  const diff = (await factory.api.runs.diff.query({ id: first.id }))!;
  expect(diff).toMatchObject({ stat: { files: 5, insertions: 4, deletions: 3 }, isCut: false });
  expect(diff.files).toContainEqual({ path: 'was-file/é "b"\n.bin', insertions: null, deletions: null });
  expect(diff.patch).toContain('-one\n+[masked]\n+[masked]\n+[masked]\n');
  expect(git(repository, 'rev-parse', diff.savedRef)).toBe(diff.to);

  const second = await factory.begin('shared');
  write(repository, { 'large.txt': 'a line of text\n'.repeat(200_000) });
  await second.finish();
  const large = (await factory.api.runs.diff.query({ id: second.id }))!;
  expect(large).toMatchObject({ stat: { files: 1, insertions: 200_000 }, isCut: true });
  expect(large.patch.length).toBeLessThan(270_000);
});

test('a data folder in the repository stays out of snapshots, and trees stay out of the repository', async () => {
  await using scratch = createScratch();
  const repository = scratch.repository('app', { 'app.txt': 'one' });
  vi.stubEnv('XDG_DATA_HOME', join(scratch.dir, 'data'));
  onTestFinished(() => void vi.unstubAllEnvs());
  await using factory = await startTeam(teamIn(repository), { dataDir: join(repository, '.layover') });
  const { cwd } = await factory.begin('review');
  expect(cwd.startsWith(repository)).toBe(false);
  expect(filesIn(cwd)).toEqual({ 'app.txt': 'one' });
});

test('an agent with a work_dir of its own works there, whatever tree its itinerary has', async () => {
  await using scratch = createScratch();
  const own = join(scratch.dir, 'notes');
  const agents = { developer: 'access = "read-write"', tester: `work_dir = ${JSON.stringify(own)}` };
  await using factory = await startTeam(
    teamIn(scratch.repository('app', { 'app.txt': 'one' }), '', { agents }),
  );
  await (await factory.begin('build')).send('tester', 'Take notes');
  expect((await factory.next('tester')).cwd).toBe(own);
});
