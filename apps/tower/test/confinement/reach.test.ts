import { chownSync, mkdirSync, readFileSync, renameSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { runFolder } from '../../src/runs/folder.ts';
import { commit, git, teamIn, userGit, write } from '../workspaces/support.ts';
import { confinedProject, onLinux, thoseThatWork } from './support.ts';

const solo = {
  layover: 'work_dir = "."',
  agents: { solo: 'entry = true\nprompt_file = "solo.md"\nenv_from = ["KEY"]' },
  files: { 'prompts/solo.md': 'Be solo.\n@include parts/more.md\n', 'prompts/parts/more.md': 'More.' },
};
const env = { KEY: 'key-of-the-run', OTHER: 'kept-by-the-tower' };

onLinux("a run in the factory's own folder reaches nothing of the Tower's, and all else", async () => {
  await using project = await confinedProject(solo);
  const { home, dir, dataDir } = project;
  write(home, { '.local/share/layover/other-1/token': 'other', '.claude/login': 'mine', 'theirs/file': '' });
  if (process.getuid!() === 0) chownSync(join(home, 'theirs'), 4242, 4242);
  const tower = await project.serve([], { env });
  expect((await tower.api.tower.info.query()).confinement).toEqual({ confined: true });
  for (const body of ['one', 'two']) await tower.api.itineraries.trigger.mutate({ name: 'solo', body });
  const [other, run] = [await project.next('solo'), await project.next('solo')];
  for (const each of [other, run]) await each.print('printed');
  const [theirs, own] = [other, run].map(({ id }) => `${runFolder(dataDir, id)}/transcript.log`);
  await expect.poll(() => readFileSync(theirs!, 'utf8')).toContain('printed');
  write(home, { '.config/layover/logins/later': 'stored after the run began' });

  expect(
    await thoseThatWork(run, [
      `cat ${dataDir}/token`,
      `cat ${theirs}`,
      `ln -sf ${dir}/layover.toml ${own}`,
      `touch ${dataDir}/GROUND_STOP`,
      'cat ~/.local/share/layover/other-1/token',
      'cat ~/.config/layover/logins/later',
      `cat /proc/*/root${dataDir}/token | grep lvl`,
      `cat /proc/*/environ | grep -a -e ${other.id} -e ^OTHER= -e 'kept-by-the-[t]ower'`,
      `cat /proc/*/cmdline | grep -a -e 'no-[c]onsole' -e 'key-of-the-[r]un' -e 'lv[r]_'`,
      'echo >> layover.toml',
      'rm layover.toml',
      'touch new && mv new layover.toml',
      'ln layover.toml alias',
      'echo >> prompts/parts/more.md',
      'touch prompts/new.md',
      'mv prompts old',
      `mv ${dir} ${dir}-old`,
      `mv ${home} ${home}-old`,
      'mv ~/.config ~/old',
      `umount -l ${dataDir}`,
      'mount -o remount,rw,bind layover.toml',
      'find /dev -type b -readable | grep .',
    ]),
  ).toEqual([]);

  const usual = [
    'cat ~/.claude/login layover.toml',
    'echo >> ~/.claude/login',
    'mkdir a; mv a b',
    'touch ~/theirs/new',
  ];
  expect(await thoseThatWork(run, usual)).toEqual(usual);
  expect((await run.call('layover_status')).isError).toBe(false);
  expect(run.env.KEY).toBe(env.KEY);
});

onLinux('a definition that is reached by symbolic links cannot be swapped', async () => {
  await using project = await confinedProject(solo);
  const { home, dir } = project;
  for (const folder of ['real', 'links', 'factory/src']) mkdirSync(join(home, folder));
  for (const name of ['layover.toml', 'prompts']) {
    renameSync(join(dir, name), join(home, 'real', name));
    symlinkSync(join('../real', name), join(dir, name));
  }
  symlinkSync(dir, join(home, 'links/current'));
  const tower = await project.serve(['-c', join(home, 'links/current/layover.toml')], { env });
  await tower.api.itineraries.trigger.mutate({ name: 'solo', body: 'go' });
  const run = await project.next('solo');

  expect(
    await thoseThatWork(run, [
      'ln -sfn /dev/null layover.toml',
      'rm prompts',
      'echo >> layover.toml',
      'echo >> ~/real/prompts/solo.md',
      'mv ~/real ~/old',
      'rm ~/links/current',
      'mv ~/links ~/old',
      'touch src/file',
    ]),
  ).toEqual(['touch src/file']);
});

onLinux('setup is confined, git works in a tree, and other trees are out of sight', async () => {
  const setup = 'setup = ["sh", "-c", "ls ../../../.. > .git/seen"]';
  await using project = await confinedProject(teamIn('.', setup));
  userGit(project.dir, 'init', '-qb', 'main');
  commit(project.dir, { 'a.txt': 'a' }, userGit);
  const { api } = await project.serve();
  for (const body of ['one', 'two']) await api.itineraries.trigger.mutate({ name: 'build', body });
  const [other, run] = [await project.next('developer'), await project.next('developer')];

  expect((await run.sh('cat .git/seen')).output).toBe('workspaces');
  expect(
    await thoseThatWork(run, [`ls ${other.cwd}`, 'touch "$(cat .git/objects/info/alternates)/x"']),
  ).toEqual([]);
  const { output: branch } = await run.sh(
    'echo b >> a.txt && git commit -qam B && git branch --show-current',
  );
  await run.send('tester', 'Look.');
  expect((await (await project.next('tester')).sh('git show HEAD:a.txt')).output).toBe('ab');
  await run.exit();
  await expect.poll(() => git(project.dir, 'show', `${branch}:a.txt`)).toBe('ab');
});

onLinux('a work_dir that a run has linked into the data folder shows the next run nothing', async () => {
  await using project = await confinedProject({ agents: { solo: 'entry = true' } });
  const { api } = await project.serve();
  await api.itineraries.trigger.mutate({ name: 'solo', body: 'one' });
  const first = await project.next('solo');
  await first.print('printed');
  expect((await first.sh(`cd .. && rmdir workspace && ln -s ${project.dataDir}/runs workspace`)).status).toBe(
    0,
  );
  await first.exit();
  await project.layover('trigger', 'solo', 'two', '--wait');
  expect(JSON.stringify(await project.json('inbox'))).toContain('confinement hides');
});

onLinux("a factory's file that appeared while runs could write it is not loaded unasked", async () => {
  await using project = await confinedProject({ agents: { solo: 'entry = true' } });
  const cwd = join(project.home, 'empty');
  mkdirSync(cwd);
  const tower = await project.serve([], { cwd });
  await project.json('push');
  await tower.api.itineraries.trigger.mutate({ name: 'solo', body: 'go' });
  const run = await project.next('solo');
  await run.sh(`cp ${project.config} ${cwd}`);
  await run.exit();
  await project.layover('stop');

  await expect(project.serve([], { cwd })).rejects.toThrow('may have written it');
  await project.serve(['-c', 'layover.toml'], { cwd });
});

onLinux('the Tower says why runs are not confined', async () => {
  await using project = await confinedProject({ agents: { solo: 'entry = true' } });
  const bin = join(project.home, 'bin');
  mkdirSync(bin);
  async function reason(args: string[], PATH = process.env.PATH) {
    const tower = await project.serve(args, { env: { PATH } });
    const { confinement } = await tower.api.tower.info.query();
    await tower.printed(
      `Runs are not confined, so they can read the Tower's token and secrets. ${confinement.detail}`,
    );
    await project.layover('stop');
    return confinement;
  }

  expect(await reason(['--no-confine'])).toMatchObject({ confined: false, cause: 'switched_off' });
  expect(await reason([], bin)).toMatchObject({ confined: false, cause: 'missing' });
  const refusal = 'bwrap: No permissions to create new namespace';
  writeFileSync(join(bin, 'bwrap'), `#!/bin/sh\necho '${refusal}' >&2; exit 1`, { mode: 0o755 });
  expect(await reason([], bin)).toMatchObject({
    cause: 'not_permitted',
    detail: expect.stringContaining(refusal),
  });
});
