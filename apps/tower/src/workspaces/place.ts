import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { dirname, join, relative, resolve, sep } from 'node:path';
import type { Agent, Definition } from '@layover/config';
import { git } from './git.ts';

/** The repository that an agent works in: a checkout of the user's, or an address that the Tower clones. */
export type Place = { factory: string; subfolder: string } & (
  | { checkout: string; url?: undefined }
  | { checkout?: undefined; url: string; branch?: string }
);

/** A checkout's git directory, and the one that it shares with its sibling worktrees. No git is run. */
export function gitDirsOf(folder: string): { own: string; common: string } | undefined {
  const isFile = (path: string) => statSync(path, { throwIfNoEntry: false })?.isFile();
  const follow = (from: string, file: string) =>
    resolve(from, readFileSync(file, 'utf8').replace('gitdir: ', '').trim());
  const entry = join(folder, '.git');
  const own = isFile(entry) ? follow(folder, entry) : entry;
  if (!isFile(join(own, 'HEAD'))) return undefined;
  return { own, common: isFile(join(own, 'commondir')) ? follow(own, join(own, 'commondir')) : own };
}

function checkoutAround(folder: string): string | undefined {
  if (existsSync(join(folder, '.git')) && gitDirsOf(folder)) return folder;
  return dirname(folder) === folder ? undefined : checkoutAround(dirname(folder));
}

const verdicts = new Map<string, { index: string; tracked: boolean }>();

/** Git is asked again only once the index has changed. */
async function holdsTrackedFiles(checkout: string, subfolder: string): Promise<boolean> {
  const { own, common } = gitDirsOf(checkout) ?? {};
  const stat = own && statSync(join(own, 'index'), { throwIfNoEntry: false });
  if (!own || !common || !stat) return false;
  const key = join(checkout, subfolder);
  const index = `${stat.ino} ${stat.mtimeMs} ${stat.size}`;
  if (verdicts.get(key)?.index !== index) {
    // A placeholder such as .gitkeep only keeps an empty folder in being.
    const paths = [`:(literal)${subfolder}`, ':!*/.gitkeep', ':!*/.keep', ':!*/.gitignore'];
    const env = { GIT_WORK_TREE: checkout };
    const listed = await git(own, ['ls-files', '--', ...paths], { cwd: checkout, env, maxBytes: 1 });
    verdicts.set(key, { index, tracked: listed !== '' });
  }
  return verdicts.get(key)?.tracked === true;
}

/**
 * A folder is in a repository if it is the top of one, or holds files that one tracks. An ignored or
 * untracked folder only happens to lie there: it is no part of any branch, and so is a plain folder.
 */
export async function placeOf(definition: Definition, agent: Agent): Promise<Place | undefined> {
  const { name: factory, workspace, source } = definition;
  if (agent.workDir === undefined && workspace.repo !== undefined)
    return { factory, subfolder: '', url: addressFrom(source.dir, workspace.repo), branch: workspace.branch };
  const given = agent.workDir ?? definition.workDir;
  if (!existsSync(given)) return undefined;
  const folder = realpathSync.native(given);
  const checkout = checkoutAround(folder);
  if (checkout === undefined) return undefined;
  const subfolder = relative(checkout, folder).split(sep).join('/');
  const isPart = subfolder === '' || (await holdsTrackedFiles(checkout, subfolder));
  return isPart ? { factory, checkout, subfolder } : undefined;
}

/** As git has it, an address is a path unless a colon comes before any slash. */
export const isPath = (address: string): boolean => !/^[^/\\]{2,}:/.test(address);

export const addressFrom = (folder: string, address: string): string =>
  isPath(address) ? resolve(folder, address) : address;
