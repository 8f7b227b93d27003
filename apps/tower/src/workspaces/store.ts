import { existsSync, realpathSync } from 'node:fs';
import { link, mkdir, rename } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { isInside } from '@layover/config';
import which from 'which';
import type { Tower } from '../context.ts';
import { defaultDataRoot } from '../data-folder.ts';
import { LayoverError } from '../errors.ts';
import { sha256 } from '../ids.ts';
import { inTurn, isDirect, namesIn, readJson, remove, writeWhole } from './files.ts';
import { git, linesOf, type Setting } from './git.ts';
import { lfsSettings, lfsStorage } from './lfs.ts';
import { gitDirsOf, type Place } from './place.ts';
import { listRefs } from './refs.ts';

/** Settings that say how files are read and written, and can start nothing. */
const aboutFiles = /^core\.(autocrlf|eol|filemode|symlinks|ignorecase|precomposeunicode|excludesfile)$/;

/**
 * The Tower's own bare repository for a place, which no run writes to. Trees borrow from it and not from
 * the user's repository, so nothing that is pruned there can break them.
 */
export interface Store {
  place: Place;
  /** Holds the store, the trees, the snapshots and the notes on them. */
  home: string;
  gitDir: string;
  /** Where branches and saved trees appear: the user's repository, or for a clone the store. */
  sourceDir: string;
  dataDir: string;
  objectFormat: string;
  /** Whether git-lfs is installed. */
  hasLfs: boolean;
  env: NodeJS.ProcessEnv;
  /** The user's git settings. Global ones, which may name programs, stay as they were before the first run here. */
  settings: (Setting & { isLocal?: boolean })[];
  /** Commits whose whole history is here: the source's tips, and the latest of those added. */
  tips: Set<string>;
  recent: Set<string>;
  /** The commit of each recent state, so that a tree that has not changed gets no second one. */
  commits: Map<string, string>;
  /** The latest refs under `refs/held`, so that none is written or looked for twice. */
  held: Set<string>;
}

/** The second is for a data folder that lies in the user's repository, where trees must not. */
const homesOf = ({ dataDir, id }: Pick<Tower, 'dataDir' | 'id'>): [string, string] => [
  join(dataDir, 'workspaces'),
  join(defaultDataRoot(), `workspaces-${id}`),
];

/** Every setting that the user's own git would see in a git directory. Reading them starts nothing. */
async function settingsIn(gitDir: string, env: NodeJS.ProcessEnv): Promise<Store['settings']> {
  const { HOME = process.env.HOME, GIT_CONFIG_GLOBAL, GIT_CONFIG_NOSYSTEM } = env;
  const output = await git(gitDir, ['config', '--list', '--show-scope', '-z'], {
    env: { HOME, GIT_CONFIG_GLOBAL, GIT_CONFIG_NOSYSTEM },
  });
  return Array.from(output.matchAll(/([^\0]*)\0([^\0\n]*)(?:\n([^\0]*))?\0/g), (match) => {
    const [, scope, key = '', value = 'true'] = match;
    return Object.assign([key, value] as Setting, { isLocal: scope !== 'global' && scope !== 'system' });
  });
}

/** Takes up changes to the repository's own settings, such as a new address for its origin. */
export async function rereadSettings(store: Store): Promise<void> {
  const own = (await settingsIn(store.sourceDir, store.env)).filter(({ isLocal }) => isLocal);
  store.settings = [...store.settings.filter(({ isLocal }) => !isLocal), ...own];
}

export const settingOf = (settings: Setting[], key: string): string | undefined =>
  settings.findLast(([each]) => each === key)?.[1];

async function create(gitDir: string, sourceDir: string, objectFormat: string): Promise<void> {
  const draft = `${gitDir}.new`;
  await remove(draft);
  await git(draft, ['init', '--bare', '--template=', `--object-format=${objectFormat}`]);
  // Hard links make the user's history free. What cannot be linked is copied when it is needed.
  const packs = (await namesIn(join(sourceDir, 'objects/pack'))).filter((name) => /\.(pack|idx)$/.test(name));
  for (const name of packs)
    await link(join(sourceDir, 'objects/pack', name), join(draft, 'objects/pack', name)).catch(() => {});
  await rename(draft, gitDir);
}

/** Clean-up removes whatever it finds in these and has no note of, so none may lead anywhere else. */
async function makeFolders(home: string): Promise<void> {
  for (const folder of ['trees', 'snapshots', 'notes'].map((name) => join(home, name))) {
    if (!existsSync(folder)) await mkdir(folder, { recursive: true });
    if (await isDirect(folder)) continue;
    throw new LayoverError(
      'conflict',
      `${folder} is reached through a symbolic link. Put the folder itself back. To use another disk, move ${dirname(home)} whole and link that.`,
    );
  }
}

const opened = new Map<string, Store>();

export async function openStore(tower: Pick<Tower, 'dataDir' | 'id' | 'env'>, place: Place): Promise<Store> {
  const dataDir = realpathSync.native(tower.dataDir);
  const homes = homesOf(tower)[place.checkout && isInside(place.checkout, dataDir) ? 1 : 0];
  const name = [place.factory, place.subfolder, place.checkout ?? [place.url, place.branch]];
  await mkdir(homes, { recursive: true, mode: 0o700 });
  const home = join(realpathSync.native(homes), sha256(JSON.stringify(name)).slice(0, 12));
  return inTurn(home, async () => {
    await makeFolders(home);
    const gitDir = join(home, 'store.git');
    const known = opened.get(home);
    if (known && existsSync(gitDir)) return Object.assign(known, { env: tower.env });
    await remove(join(home, 'scratch'));
    await mkdir(join(home, 'scratch'));
    await writeWhole(join(home, 'place.json'), JSON.stringify(place));
    const sourceDir = place.checkout
      ? (gitDirsOf(place.checkout)?.common ?? join(place.checkout, '.git'))
      : gitDir;
    const settings = await settingsIn(sourceDir, tower.env);
    const objectFormat = settingOf(settings, 'extensions.objectformat') ?? 'sha1';
    if (!existsSync(gitDir)) await create(gitDir, sourceDir, objectFormat);
    const store: Store = {
      ...{ place, home, gitDir, sourceDir, dataDir, objectFormat, settings },
      hasLfs: (await which('git-lfs', { nothrow: true })) !== null,
      env: tower.env,
      tips: new Set((await listRefs(gitDir, 'refs/source')).map(({ id }) => id)),
      recent: new Set(),
      commits: new Map(),
      held: new Set(),
    };
    if (store.hasLfs && place.checkout) await git(gitDir, ['config', 'lfs.storage', lfsStorage(store)]);
    opened.set(home, store);
    return store;
  });
}

/** The files that name the places of this Tower's stores. */
export async function placeFilesOf(tower: Tower): Promise<string[]> {
  const files = homesOf(tower).map(async (homes) =>
    (await namesIn(homes)).map((name) => join(homes, name, 'place.json')),
  );
  return (await Promise.all(files)).flat();
}

export async function reopenStore(tower: Tower, placeFile: string): Promise<Store | undefined> {
  const place = await readJson<Place>(placeFile);
  return place && openStore(tower, place);
}

/** Runs git on a working tree, with the store's settings and an index of the Tower's. */
export const gitOn =
  (store: Store, folder: string, index: string) =>
  (args: string[], options: Parameters<typeof git>[2] = {}) =>
    git(store.gitDir, args, {
      ...options,
      cwd: folder,
      settings: [
        ...store.settings.filter(([key]) => aboutFiles.test(key)),
        ...lfsSettings(store),
        ...(options.settings ?? []),
      ],
      env: { GIT_WORK_TREE: folder, GIT_INDEX_FILE: index, ...options.env },
    });

export const entriesOf = (output: string): string[] => linesOf(output, '\0');

let scratches = 0;

/** Lends the name of a file that is gone afterwards. */
export async function withScratch<T>(store: Store, work: (path: string) => Promise<T>): Promise<T> {
  const path = join(store.home, 'scratch', String(scratches++));
  try {
    return await work(path);
  } finally {
    await remove(path);
  }
}
