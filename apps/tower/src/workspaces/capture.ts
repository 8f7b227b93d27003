import { existsSync } from 'node:fs';
import { copyFile, utimes, writeFile } from 'node:fs/promises';
import { join, relative, sep } from 'node:path';
import { isInside } from '@layover/config';
import type { TreeState } from '@layover/db/schema';
import { LayoverError } from '../errors.ts';
import { isDirect, namesIn, remove, statOf, textOf } from './files.ts';
import { present } from './git.ts';
import { takeLfsContents } from './lfs.ts';
import { borrowing, graft, nestedHeads, stateOf, takeObjects } from './objects.ts';
import { gitDirsOf } from './place.ts';
import { headOf } from './refs.ts';
import { entriesOf, gitOn, type Store, withScratch } from './store.ts';

type Parts = Omit<TreeState, 'commit'>;

/** A line of an ignore file that matches this one path. */
export const ignoreLine = (path: string): string =>
  `/${path.replace(/[\\*?[ ]/g, '\\$&').replace(/\n/g, '?')}\n`;

/** A copy of a checkout's index says what is tracked and spares reading unchanged files. Its lock is never needed. */
export async function copyIndex(from: string, to: string): Promise<void> {
  const stat = await statOf(from);
  if (!stat?.isFile()) return;
  await copyFile(from, to);
  // Git trusts no entry that is as new as its index, so the copy must not look newer.
  await utimes(to, stat.atime, Math.floor(stat.mtimeMs / 1000));
}

async function exclusionsFor(store: Store, folder: string, gitDir: string | undefined): Promise<string> {
  const own = gitDir ? await textOf(join(gitDir, 'info/exclude')) : '';
  const dataDir = relative(folder, store.dataDir).split(sep).join('/');
  return `${own}\n${isInside(folder, store.dataDir) ? ignoreLine(dataDir) : ''}`;
}

/** Sorts what `ls-files -v --stage` prints for tracked, changed and untracked paths. */
function sortListing(entries: string[]) {
  const changed = new Set<string>();
  const links = new Set<string>();
  const unwatched = new Set<string>();
  for (const entry of entries) {
    const tag = entry[0];
    const path = entry.slice(tag === '?' ? 2 : entry.indexOf('\t') + 1);
    if (tag === '?' && path.endsWith('/')) links.add(path.slice(0, -1));
    else if (tag === '?' || tag === 'C' || tag === 'M') changed.add(path);
    else if (tag !== 'H') unwatched.add(path);
    if (tag !== '?' && entry.startsWith('160000', 2)) links.add(path);
  }
  return { changed, links, unwatched };
}

/**
 * `git add` would run `git status` in each submodule, under that submodule's own settings. So paths
 * are listed and added one level at a time, and each nested repository is read like the outer one.
 */
async function read(store: Store, folder: string, index: string): Promise<Parts> {
  const dirs = gitDirsOf(folder);
  const run = gitOn(store, folder, index);
  const env = dirs && borrowing(dirs.common);
  const inFolder = (path: string) => join(folder, Buffer.from(path, 'latin1').toString());
  const update = (flags: string[], paths: string[]) =>
    paths.length > 0 &&
    run(['update-index', ...flags, '-z', '--stdin'], {
      env,
      input: Buffer.from(`${paths.join('\0')}\0`, 'latin1'),
    });

  const { head, branch } = dirs ? await headOf(dirs.own) : { head: null, branch: null };
  if (dirs) await copyIndex(join(dirs.own, 'index'), index);
  const listing = await withScratch(store, async (exclusions) => {
    await writeFile(exclusions, await exclusionsFor(store, folder, dirs?.common));
    const args = [
      'ls-files',
      '-z',
      '-v',
      '--stage',
      '-cmo',
      '--exclude-standard',
      `--exclude-from=${exclusions}`,
    ];
    const list = () => run(args, { env, encoding: 'latin1' });
    // A split or damaged index cannot be read from here, and HEAD is the next best.
    return list().catch(async () => {
      await remove(index);
      if (head) await run(['read-tree', head], { env });
      return list();
    });
  });
  const { changed, links, unwatched } = sortListing(entriesOf(listing));

  const inner: [string, Parts][] = [];
  for (const link of links) {
    const path = inFolder(link);
    const isFilled = (await isDirect(path)) && (await namesIn(path)).length > 0;
    if (!isFilled) continue;
    changed.delete(link);
    const parts = await withScratch(store, (own) => read(store, path, own));
    inner.push([Buffer.from(link, 'latin1').toString(), parts]);
  }
  // Files that git was told not to look at count too, unless a sparse checkout has left them out.
  const hidden = [...unwatched].filter((path) => !links.has(path) && existsSync(inFolder(path)));
  await update(['--no-assume-unchanged'], hidden);
  await update(['--no-skip-worktree'], hidden);
  // Removing first makes room where a file has become a folder, or the reverse.
  const paths = [...changed, ...hidden];
  const kinds = await Promise.all(
    paths.map((path) => statOf(Buffer.concat([Buffer.from(folder + sep), Buffer.from(path, 'latin1')]))),
  );
  const isFile = (n: number) => kinds[n]?.isFile() || kinds[n]?.isSymbolicLink();
  await update(
    ['--force-remove'],
    paths.filter((_, n) => !isFile(n)),
  );
  await update(
    ['--add', '--remove', '--replace'],
    paths.filter((_, n) => isFile(n)),
  );

  const files = (await run(['write-tree', '--missing-ok'], { env })).trim();
  if (dirs) await takeObjects(store, dirs.common, present([head, files]));
  if (dirs) await takeLfsContents(store, dirs.common);
  const grafts = inner.map(([path, parts]): [string, string] => [path, parts.files]);
  return { files: await graft(store, files, grafts), head, branch, nested: nestedHeads(inner) };
}

/** Takes a working tree into the store as it is now, and changes nothing in it. */
export async function capture(store: Store, folder: string): Promise<TreeState> {
  if (!(await isDirect(folder))) throw new LayoverError('conflict', `The working tree ${folder} is gone.`);
  const attempt = () => withScratch(store, (index) => read(store, folder, index));
  // A file that is being written can change under git's hands.
  return stateOf(store, await attempt().catch(attempt).catch(attempt));
}
