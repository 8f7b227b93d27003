import { existsSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { treePacks } from '@layover/db/schema';
import { expect, test } from 'vitest';
import { newToken } from '../../src/ids.ts';
import { findServing } from '../../src/tower-files.ts';
import { cleanUp } from '../../src/workspaces/clean-up.ts';
import { createProject } from '../support/cli.ts';
import { controlledClock, day } from '../support/clock.ts';
import { commit, createScratch, filesIn, git, startTeam, teamIn, userGit, write } from './support.ts';

test('another Tower, with its own data folder and checkout, continues from the last saved tree', async () => {
  await using scratch = createScratch();
  const origin = scratch.repository('origin', { 'app.txt': 'one\n' });
  userGit(origin, 'submodule', 'add', '-q', scratch.repository('lib', { 'lib.txt': 'library\n' }), 'lib');
  userGit(origin, 'commit', '-qm', 'Add lib');
  const repository = join(scratch.dir, 'app');
  const clone = () => userGit(scratch.dir, 'clone', '-q', '--recursive', origin, repository);
  clone();
  commit(repository, { 'local.txt': 'not pushed' }, userGit);
  await using factory = await startTeam(teamIn(repository));

  const first = await factory.begin('build');
  const large = Array.from({ length: 4000 }, () => newToken('x')).join('\n');
  const head = commit(first.cwd, { 'large.txt': large });
  await first.send('tester', 'Test it');
  const tester = await factory.next('tester');
  await tester.exit();
  await factory.settled(tester);
  const libHead = commit(join(first.cwd, 'lib'), { 'lib.txt': 'patched' });
  write(first.cwd, { 'app.txt': 'uncommitted\n', 'new.txt': 'untracked' });
  const left = filesIn(first.cwd);
  await factory.tower.stop({ now: true });

  // Nothing of the first machine is left.
  rmSync(join(first.cwd, '../..'), { recursive: true });
  renameSync(repository, `${repository}-gone`);
  clone();
  const { tower, api } = await factory.addTower();
  const second = await factory.next('developer');
  expect(second.cwd.startsWith(tower.dataDir)).toBe(true);
  expect(filesIn(second.cwd)).toEqual(left);
  expect(git(second.cwd, 'status', '-sb')).toBe(`## ${first.branch}\n M app.txt\n M lib\n?? new.txt`);
  expect(git(join(second.cwd, 'lib'), 'rev-parse', 'HEAD')).toBe(libHead);
  expect(git(repository, 'rev-parse', first.branch)).toBe(head);
  expect((await api.runs.diff.query({ id: first.id }))?.stat.files).toBe(4);
  const parts = await tower.db.select().from(treePacks);
  expect(parts.filter(({ content }) => content.length > 50_000)).toHaveLength(1);
});

test('a tree is saved when its Tower was killed, and `show` has its branch and diff', async () => {
  await using scratch = createScratch();
  const repository = scratch.repository('app', { 'app.txt': 'one\n' });
  await using project = await createProject('server', teamIn(repository));
  const killed = await project.serve();
  const { itineraryId } = await killed.api.itineraries.trigger.mutate({ name: 'build', body: 'go' });
  const first = await project.next('developer');
  write(first.cwd, { 'app.txt': 'two\n' });
  killed.child.kill('SIGKILL');
  await killed.done;

  await project.serve();
  expect(filesIn((await project.next('developer')).cwd)).toEqual({ 'app.txt': 'two\n' });
  expect(git(repository, 'show', `refs/layover/runs/${first.id}:app.txt`)).toBe('two');
  const { stdout } = await project.layover('show', itineraryId);
  expect(stdout).toContain('1 file changed, +1 -1.');
  expect(stdout).toContain(`Branch layover/${itineraryId}`);
  expect((await project.layover('show', first.id, '--diff')).stdout).toMatch(
    /^diff --git.*\n-one\n\+two\n$/s,
  );
});

test("a Layover wakes on its itinerary's branch, however long it slept", async () => {
  await using scratch = createScratch();
  const repository = scratch.repository('app', { 'app.txt': 'one\n' });
  const clock = controlledClock();
  await using factory = await startTeam(teamIn(repository), clock);
  const first = await factory.begin('build');
  const head = commit(first.cwd, { 'app.txt': 'two\n' });
  write(first.cwd, { 'todo.txt': 'later' });
  await first.call('layover_wait', { until: '5d', because: 'Waiting for review' });
  await first.finish();
  commit(repository, { 'other.txt': 'main has moved' }, userGit);

  await clock.advance(factory, 4 * day);
  await cleanUp(factory.tower);
  expect(existsSync(first.cwd)).toBe(true);
  await clock.advance(factory, day);
  const woken = await factory.next('developer');
  expect(git(woken.cwd, 'status', '-sb')).toBe(`## ${first.branch}\n?? todo.txt`);
  expect(git(woken.cwd, 'rev-parse', 'HEAD')).toBe(head);
  expect(await factory.show(woken.id)).toMatchObject({ origin: 'layover', branch: first.branch });
});

test("a surviving Tower saves a killed Tower's tree, with files that only the dead one's store has", async () => {
  await using scratch = createScratch();
  const repository = scratch.repository('app', { 'app.txt': 'one\n' });
  await using project = await createProject('server', teamIn(repository));
  const killed = await project.serve();
  const trigger = () => killed.api.itineraries.trigger.mutate({ name: 'build', body: 'go' });
  await trigger();
  const earlier = await project.next('developer');
  write(earlier.cwd, { 'same.txt': 'as in another itinerary' });
  await earlier.exit();
  await killed.printed('Run ended');

  const { itineraryId } = await trigger();
  const first = await project.next('developer');
  const head = commit(first.cwd, { 'same.txt': 'as in another itinerary' });
  write(first.cwd, { 'app.txt': 'two\n' });
  const left = filesIn(first.cwd);
  const dataDir = join(scratch.dir, 'survivor');
  const survivor = project.start(['serve', '--addr', '127.0.0.1:0', '--no-console', '--data-dir', dataDir]);
  await expect.poll(() => findServing(dataDir)?.pid).toBe(survivor.child.pid);
  killed.child.kill('SIGKILL');

  await survivor.printed('Run ended');
  expect(git(repository, 'rev-parse', `layover/${itineraryId}`)).toBe(head);
  expect(git(repository, 'show', `refs/layover/runs/${first.id}:app.txt`)).toBe('two');
  const second = await project.next('developer');
  expect(second.cwd.startsWith(dataDir)).toBe(true);
  expect(filesIn(second.cwd)).toEqual(left);
  expect(git(second.cwd, 'status', '-s')).toBe(' M app.txt');
});
