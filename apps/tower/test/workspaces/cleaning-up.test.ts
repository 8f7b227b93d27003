import { existsSync, readdirSync, rmSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { prune } from '../../src/time/retention.ts';
import { cleanUp } from '../../src/workspaces/clean-up.ts';
import { controlledClock, day } from '../support/clock.ts';
import { commit, createScratch, filesIn, git, startTeam, teamIn, userGit, write } from './support.ts';

const refsIn = (repository: string, prefix: string) =>
  git(repository, 'for-each-ref', '--format=%(refname)', prefix).split('\n').filter(Boolean);

/** Whether any kept ref has a file with this text. */
const isKept = (repository: string, text: string) =>
  git(repository, 'grep', '-l', text, ...refsIn(repository, 'refs/layover/kept')) !== '';

test('of three expired trees all the disk is freed and no change is lost, also past retention', async () => {
  await using scratch = createScratch();
  const repository = scratch.repository('app', { 'app.txt': 'one\n', '.gitignore': 'node_modules\n' });
  const clock = controlledClock(new Date().toISOString());
  await using factory = await startTeam(teamIn(repository), clock);

  const merged = await factory.begin('build');
  commit(merged.cwd, { 'merged.txt': 'merged' });
  write(merged.cwd, { 'node_modules/big': 'x'.repeat(100_000) });
  await merged.send('tester', 'Test it');
  const tester = await factory.next('tester');
  await tester.exit();
  await merged.finish();
  await factory.quiet(merged.itineraryId);
  git(repository, 'merge', '-q', merged.branch);
  const unpushed = await factory.begin('build');
  commit(unpushed.cwd, { 'unpushed.txt': 'never pushed' });
  await unpushed.finish();
  const untracked = await factory.begin('build');
  write(untracked.cwd, { 'new/idea.txt': 'never added' });
  await untracked.finish();
  write(untracked.cwd, { 'by-hand.txt': 'written after the last run' });
  const live = await factory.begin('build');

  clock.skip(2 * day - 1);
  await cleanUp(factory.tower);
  for (const { cwd } of [merged, unpushed, untracked, tester]) expect(existsSync(cwd)).toBe(true);
  clock.skip(1);
  await cleanUp(factory.tower);
  expect(readdirSync(dirname(merged.cwd))).toEqual([live.itineraryId]);
  expect(readdirSync(dirname(tester.cwd))).toEqual([]);
  await live.finish();

  clock.skip(91 * day);
  expect(refsIn(repository, 'refs/layover/runs')).toHaveLength(4);
  await prune(factory.tower);
  await cleanUp(factory.tower);
  expect(refsIn(repository, 'refs/layover/runs')).toEqual([]);
  expect(refsIn(repository, 'refs/layover/placed')).toEqual([]);
  expect(refsIn(join(merged.cwd, '../../store.git'), 'refs/held')).toEqual([]);

  rmSync(join(merged.cwd, '../..'), { recursive: true });
  git(repository, 'gc', '-q', '--prune=now');
  expect(git(repository, 'show', 'main:merged.txt')).toBe('merged');
  expect(git(repository, 'show', `${unpushed.branch}:unpushed.txt`)).toBe('never pushed');
  const [kept, ...others] = refsIn(repository, 'refs/layover/kept');
  expect(others).toEqual([]);
  expect(git(repository, 'show', `${kept}:new/idea.txt`)).toBe('never added');
  expect(git(repository, 'show', `${kept}:by-hand.txt`)).toBe('written after the last run');
  expect(refsIn(repository, `refs/heads/${untracked.branch}`)).toEqual([]);
  expect(factory.logs.filter(({ level }) => level >= 40)).toEqual([]);
});

test('stashes, other branches, staged versions and work in submodules are kept', async () => {
  await using scratch = createScratch();
  const repository = scratch.repository('app', { 'app.txt': 'one\n', 'quiet.txt': 'one\n' });
  userGit(repository, 'submodule', 'add', '-q', scratch.repository('lib', { 'lib.txt': 'library\n' }), 'lib');
  userGit(repository, 'commit', '-qm', 'Add lib');
  await using factory = await startTeam(teamIn(repository, 'keep = "0s"'));
  const { cwd, branch, finish } = await factory.begin('build');

  for (const text of ['older-stash', 'newer-stash']) {
    write(cwd, { 'app.txt': text });
    git(cwd, 'stash', '-q');
  }
  git(cwd, 'switch', '-qc', 'experiment');
  commit(cwd, { 'app.txt': 'other-branch' });
  git(cwd, 'switch', '-q', branch);
  write(cwd, { 'app.txt': 'only-staged' });
  git(cwd, 'add', 'app.txt');
  git(cwd, 'update-index', '--assume-unchanged', 'quiet.txt');
  write(cwd, { 'app.txt': 'only-in-file', 'quiet.txt': 'assumed-unchanged' });
  const lib = join(cwd, 'lib');
  commit(lib, { 'lib.txt': 'submodule-commit' });
  write(lib, { 'lib.txt': 'submodule-stash' });
  git(lib, 'stash', '-q');
  write(lib, { 'lib.txt': 'submodule-file' });
  git(cwd, 'init', '-q', 'vendor/empty');
  write(cwd, { 'vendor/empty/a.txt': 'nested-repository' });
  await finish();
  await cleanUp(factory.tower);

  expect(existsSync(cwd)).toBe(false);
  git(repository, 'gc', '-q', '--prune=now');
  const texts = `older-stash newer-stash other-branch only-staged only-in-file assumed-unchanged
    submodule-commit submodule-stash submodule-file nested-repository`;
  for (const text of texts.split(/\s+/)) expect(isKept(repository, text), text).toBe(true);
});

test('no link is followed, whether it stands for a tree or for the folder of all trees', async () => {
  await using scratch = createScratch();
  const repository = scratch.repository('app', { 'app.txt': 'one\n' });
  await using factory = await startTeam(teamIn(repository, 'keep = "0s"'));
  const { cwd, finish } = await factory.begin('build');
  await finish();
  const outside = join(scratch.dir, 'outside');
  write(outside, { 'photos/kept.txt': 'kept' });

  for (const link of [cwd, dirname(cwd)]) {
    rmSync(link, { recursive: true });
    symlinkSync(outside, link, 'junction');
    await cleanUp(factory.tower);
    expect(filesIn(outside)).toEqual({ 'photos/kept.txt': 'kept' });
  }
  expect((await factory.refusal('build')).summary).toContain('trees is reached through a symbolic link');
});
