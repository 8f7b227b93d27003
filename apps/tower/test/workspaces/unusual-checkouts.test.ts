import { chmodSync, readlinkSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startFactory } from '../support/tower.ts';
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

const shapes: Record<string, (folder: string) => string | undefined> = {
  'a linked worktree'(folder) {
    git(folder, 'worktree', 'add', '-qb', 'linked', `${folder} linked:é`);
    return `${folder} linked:é`;
  },
  'a split index': (folder) => void git(folder, 'update-index', '--split-index'),
  'a merge with conflicts'(folder) {
    git(folder, 'switch', '-qc', 'side');
    commit(folder, { 'app.txt': 'side' }, userGit);
    git(folder, 'switch', '-q', 'main');
    commit(folder, { 'app.txt': 'main' }, userGit);
    expect(() => userGit(folder, 'merge', 'side')).toThrow();
  },
  'SHA-256 ids': () => undefined,
};

test('snapshots, trees and saves work in unusual checkouts, on the embedded database', async () => {
  await using scratch = createScratch();
  await using factory = await startFactory(
    'embedded',
    { agents: { idle: 'entry = true' } },
    { env: anonymous },
  );
  for (const [name, shape] of Object.entries(shapes)) {
    const made = join(scratch.dir, name.replaceAll(' ', '-'));
    git(
      scratch.dir,
      'init',
      '-qb',
      'main',
      `--object-format=${name.startsWith('SHA') ? 'sha256' : 'sha1'}`,
      made,
    );
    commit(made, { 'app.txt': 'one' }, userGit);
    const checkout = shape(made) ?? made;
    await factory.push(teamIn(checkout));
    for (const pipeline of ['shared', 'build']) {
      await factory.trigger(pipeline);
      const developer = await factory.next('developer');
      write(developer.cwd, { 'run.sh': name });
      chmodSync(join(developer.cwd, 'run.sh'), 0o755);
      symlinkSync('run.sh', join(developer.cwd, 'link'));
      await developer.send('tester', 'Test it');
      const tester = await factory.next('tester');
      expect(filesIn(tester.cwd), name).toEqual(filesIn(developer.cwd));
      expect(readlinkSync(join(tester.cwd, 'link'))).toBe('run.sh');
      expect(statSync(join(tester.cwd, 'run.sh')).mode & 0o100).toBeTruthy();
      expect(git(tester.cwd, 'status', '-s')).toContain('?? run.sh');
      await Promise.all([tester.exit(), developer.exit()]);
      expect((await factory.settled(developer)).workspace, name).toMatchObject({
        stat: { files: 2 },
        trouble: null,
      });
    }
  }
});

test('a checkout that borrows its objects, as `git clone --reference` makes, gives whole trees', async () => {
  await using scratch = createScratch();
  const origin = scratch.repository('origin', { 'app.txt': 'one\n' });
  git(scratch.dir, 'clone', '-q', '--shared', origin, 'app');
  const repository = join(scratch.dir, 'app');
  await using factory = await startTeam(teamIn(repository));
  const id = await factory.trigger('build');
  const developer = await Promise.race([factory.next('developer'), factory.quiet(id)]);
  expect(await factory.inbox()).toEqual([]);
  const head = commit(developer.cwd, { 'new.txt': 'new' });
  await developer.exit();
  await factory.quiet(id);
  expect(git(repository, 'rev-parse', `layover/${id}`)).toBe(head);
  expect(git(repository, 'show', `${head}:app.txt`)).toBe('one');
});
