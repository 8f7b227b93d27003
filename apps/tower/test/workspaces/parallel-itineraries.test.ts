import { cpSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { readSource } from '@layover/config';
import { parse, stringify } from 'smol-toml';
import { expect, test } from 'vitest';
import type { Puppet } from '../support/puppets.ts';
import { commit, createScratch, filesIn, git, startTeam, userGit, write } from './support.ts';

const reference = fileURLToPath(new URL('../../../../examples/reference', import.meta.url));
// Each folder counts in a file of its own: where git ignores nothing, a snapshot holds the writer's too.
const install = `fs.mkdirSync('node_modules', { recursive: true }); fs.appendFileSync('node_modules/' + path.basename(process.cwd()), 'x')`;

/** The reference factory in `repository`, with puppets for its runners, a `setup`, and Slots for all. */
async function startReference(repository: string, configDir: string) {
  const factory = await startTeam({ agents: { idle: 'entry = true' } });
  cpSync(reference, configDir, { recursive: true });
  const config = join(configDir, 'layover.toml');
  const file: any = parse(readFileSync(config, 'utf8'));
  for (const name of Object.keys(file.runners))
    file.runners[name] = (parse(factory.puppets.runners) as any).runners.free;
  file.layover = { name: 'test', work_dir: repository };
  file.defaults.max_concurrent_runs = 40;
  file.workspace = { setup: [process.execPath, '-e', install], copy: ['.env'] };
  writeFileSync(config, stringify(file));
  await factory.api.factories.push.mutate({ source: readSource(config) });
  return factory;
}

type Factory = Awaited<ReturnType<typeof startReference>>;

/** Plays one itinerary with a round of rework, and gives its branch. `meet` waits for all the others. */
async function play(factory: Factory, n: number, meet: () => Promise<unknown>) {
  const tag = `task-${n}.`;
  const seen = new Set<Puppet>();
  async function next(agent: string) {
    const find = () =>
      factory.puppets.started.find(
        (each) => each.agent === agent && each.payload.includes(tag) && !seen.has(each),
      );
    const isOver = async () => find() ?? (await factory.show(id)).state !== 'working';
    await expect
      .poll(isOver, { message: `${agent} of ${tag}`, timeout: 200_000, interval: 100 })
      .toBeTruthy();
    if (!find()) expect.fail(`No ${agent} started: ${JSON.stringify((await factory.show(id)).runs.at(-1))}`);
    const puppet = find()!;
    seen.add(puppet);
    return puppet;
  }
  async function pass(agent: string, ...receivers: string[]) {
    const puppet = await next(agent);
    for (const to of receivers)
      expect(await puppet.send(to, `${tag} from ${puppet.id}`)).toMatchObject({ isError: false });
    await puppet.exit();
  }
  const id = await factory.trigger('build', tag);
  await pass('analyst', 'code-scout', 'history-scout');
  await Promise.all([pass('code-scout', 'analyst'), pass('history-scout', 'analyst')]);
  await pass('analyst', 'developer');

  for (const round of [1, 2]) {
    const developer = await next('developer');
    if (round === 1) await meet();
    expect(developer.payload).toContain(`You are working in ${developer.cwd}.`);
    commit(developer.cwd, { [`change-${n}.txt`]: `round ${round}\n` });
    write(developer.cwd, { [`notes-${n}.txt`]: `untracked ${round}`, 'debug.log': 'ignored' });
    if (existsSync(join(developer.cwd, 'lib')))
      write(developer.cwd, { 'lib/lib.txt': `patched by ${n}.${round}` });
    const { 'debug.log': _, ...sent } = filesIn(developer.cwd);
    for (const to of ['tester', 'reviewer']) await developer.send(to, `${tag} round ${round}`);
    write(developer.cwd, { [`notes-${n}.txt`]: 'written after the send' });
    await developer.exit();

    const tester = await next('tester');
    expect(filesIn(tester.cwd)).toEqual(sent);
    expect(git(tester.cwd, 'rev-parse', 'HEAD')).toBe(git(developer.cwd, 'rev-parse', 'HEAD'));
    for (const { cwd } of [developer, tester])
      expect(readFileSync(join(cwd, 'node_modules', basename(cwd)), 'utf8')).toBe('x');
    write(tester.cwd, { 'test-report.txt': 'left behind', [`change-${n}.txt`]: 'spoilt' });
    await tester.send('developer', `${tag} tested ${round}`);
    await Promise.all([tester.exit(), pass('reviewer', 'developer')]);
  }
  await pass('developer', 'publisher');
  await pass('publisher');
  const itinerary = await factory.quiet(id);
  expect(itinerary).toMatchObject({ state: 'finished', branch: `layover/${id}` });
  return itinerary.branch!;
}

async function playAtOnce(factory: Factory, count: number) {
  let arrived = 0;
  const meet = () => {
    arrived++;
    return expect.poll(() => arrived, { timeout: 200_000 }).toBe(count);
  };
  const branches = await Promise.all(Array.from({ length: count }, (_, n) => play(factory, n, meet)));
  expect(await factory.inbox()).toEqual([]);
  return branches;
}

/** The checkout, and all of its git directory but objects and Layover's refs. */
const usersOwn = (repository: string) =>
  filesIn(repository, /^\.git\/(objects|(logs\/)?refs\/(heads\/)?layover)\//);

test('ten itineraries share a dirty checkout that has a submodule, a stash, a held index.lock and no identity', {
  timeout: 600_000,
}, async () => {
  await using scratch = createScratch();
  const repository = scratch.repository('app', {
    'app.txt': 'one\n',
    '.gitignore': '*.log\n.env\nnode_modules\n',
  });
  userGit(repository, 'submodule', 'add', '-q', scratch.repository('lib', { 'lib.txt': 'library\n' }), 'lib');
  userGit(repository, 'commit', '-qm', 'Add lib');
  write(repository, { 'app.txt': 'stashed\n' });
  userGit(repository, 'stash', '-q');
  write(repository, { 'staged.txt': 'staged\n' });
  git(repository, 'add', 'staged.txt');
  write(repository, {
    'app.txt': 'dirty\n',
    'mine.txt': 'untracked',
    'mine.log': 'ignored',
    '.env': 'KEY=1',
    '.git/index.lock': '',
  });
  const before = usersOwn(repository);

  await using factory = await startReference(repository, join(scratch.dir, 'factory'));
  const branches = await playAtOnce(factory, 10);

  for (const [n, branch] of branches.entries()) {
    expect(git(repository, 'diff', '--name-status', 'main', branch)).toBe(`A\tchange-${n}.txt`);
    expect(git(repository, 'log', '--format=%an', `main..${branch}`)).toBe('Layover\nLayover');
  }
  const { cwd } = factory.puppets.started.findLast(({ agent }) => agent === 'publisher')!;
  expect(Object.keys(filesIn(cwd))).toEqual(expect.arrayContaining(['.env', 'lib/lib.txt']));
  expect(filesIn(cwd)['app.txt']).toBe('one\n');
  expect(usersOwn(repository)).toEqual(before);
  git(repository, 'fsck', '--connectivity-only');
});

test('itineraries work in a repository that has no commit yet and ignores nothing', {
  timeout: 600_000,
}, async () => {
  await using scratch = createScratch();
  const repository = scratch.repository('app');
  write(repository, { 'draft.txt': 'not committed', '.git/info/exclude': '*.log\n' });
  const before = usersOwn(repository);

  await using factory = await startReference(repository, join(scratch.dir, 'factory'));
  for (const [n, branch] of (await playAtOnce(factory, 2)).entries())
    expect(git(repository, 'ls-tree', '-r', '--name-only', branch)).toBe(`change-${n}.txt`);
  expect(usersOwn(repository)).toEqual(before);
});
