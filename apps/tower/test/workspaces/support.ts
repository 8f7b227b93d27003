import { execFileSync } from 'node:child_process';
import {
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, relative } from 'node:path';
import type { TowerOptions } from '../../src/tower.ts';
import { type FactorySketch, routes, startFactory } from '../support/tower.ts';

/** An environment in which git knows nobody. */
export const anonymous = { PATH: process.env.PATH, GIT_CONFIG_GLOBAL: '/dev/null', GIT_CONFIG_NOSYSTEM: '1' };

/** Git as an agent would run it. */
export const git = (cwd: string, ...args: string[]): string =>
  execFileSync('git', args, { cwd, env: anonymous, encoding: 'utf8', stdio: 'pipe' }).trimEnd();

/** Git as a person would, whose name is in no file. */
export const userGit = (cwd: string, ...args: string[]): string =>
  git(
    cwd,
    '-c',
    'user.name=User',
    '-c',
    'user.email=user@example.com',
    '-c',
    'protocol.file.allow=always',
    ...args,
  );

export function write(folder: string, files: Record<string, string>): void {
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
}

export function commit(folder: string, files: Record<string, string>, run = git): string {
  write(folder, files);
  run(folder, 'add', '--', ...Object.keys(files));
  run(folder, 'commit', '-qm', `Change ${Object.keys(files)}`);
  return git(folder, 'rev-parse', 'HEAD');
}

/** Every file's text by its path, without those that `skip` matches. */
export const filesIn = (folder: string, skip = /(^|\/)(\.git|node_modules)(\/|$)/): Record<string, string> =>
  Object.fromEntries(
    readdirSync(folder, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map((entry) => relative(folder, join(entry.parentPath, entry.name)))
      .filter((path) => !skip.test(path))
      .map((path) => [path, readFileSync(join(folder, path), 'latin1')]),
  );

export function createScratch() {
  const dir = realpathSync(mkdtempSync(join(tmpdir(), 'layover-repos-')));
  return {
    dir,
    /** A repository with one commit of these files, or with no commit. */
    repository(name: string, files?: Record<string, string>) {
      const folder = join(dir, name);
      git(dir, 'init', '-qb', 'main', folder);
      if (files) commit(folder, files, userGit);
      return folder;
    },
    [Symbol.asyncDispose]: async () => rmSync(dir, { recursive: true, force: true }),
  };
}

/** A developer and a tester in `workDir`, with the pipelines `build` (a tree each), `shared` and `review`. */
export const teamIn = (
  workDir: string,
  workspace = '',
  more: Partial<FactorySketch> = {},
): FactorySketch => ({
  layover: `work_dir = ${JSON.stringify(workDir)}`,
  agents: { developer: 'access = "read-write"', tester: '' },
  rest: `[workspace]\n${workspace}
[pipelines.build]\nentry = "developer"\nworkspace = "per-itinerary"
[pipelines.shared]\nentry = "developer"
[pipelines.review]\nentry = "tester"
${routes('developer -> tester')}`,
  ...more,
});

export async function startTeam(sketch: FactorySketch, options: Partial<TowerOptions> = {}) {
  const factory = await startFactory('server', sketch, { env: anonymous, ...options });
  return Object.assign(factory, {
    /** Triggers a pipeline, and gives its first run. */
    async begin(pipeline: string, more: object = {}) {
      const id = await factory.trigger(pipeline, 'go', more);
      const puppet = await factory.next(pipeline === 'review' ? 'tester' : 'developer');
      const finish = (code = 0) => puppet.exit(code).then(() => factory.settled(puppet));
      return { ...puppet, itineraryId: id, branch: `layover/${id}`, finish };
    },
    /** The help request with which work is refused. */
    async refusal(pipeline: string, more: object = {}) {
      const id = await factory.trigger(pipeline, 'go', more);
      const { state } = await factory.quiet(id);
      const item = (await factory.inbox()).find(({ itineraryId }) => itineraryId === id);
      return { id, state, item: item!, summary: item?.summary };
    },
  });
}
