import { createHash } from 'node:crypto';
import { constants, createReadStream, existsSync } from 'node:fs';
import { copyFile, mkdir, readdir, rename, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { newId } from '../ids.ts';
import { clip, counted } from '../text.ts';
import { statOf, textOf } from './files.ts';
import type { Setting } from './git.ts';
import type { Store } from './store.ts';

export const lfsFilter = 'git-lfs filter-process';
export const lfsPaths = ':(attr:filter=lfs)';
const pointerBytes = 1024;

/** Contents lie beside the refs that point at them: in the user's repository, or for a clone in the store. */
export const lfsStorage = ({ sourceDir }: Store): string => join(sourceDir, 'lfs');

/** The Tower's own git-lfs, kept off the network, since a run can name a server in `.lfsconfig`. */
export const lfsSettings = (store: Store): Setting[] =>
  store.hasLfs
    ? [
        ['filter.lfs.process', lfsFilter],
        ['filter.lfs.required', 'true'],
        ['lfs.url', 'file:///dev/null'],
        ['lfs.skipDownloadErrors', 'true'],
      ]
    : [];

const contentIn = (storage: string, id: string): string =>
  join(storage, 'objects', id.slice(0, 2), id.slice(2, 4), id);

/** Copies those of these contents that another git directory has and the store lacks. */
export async function copyLfsContents(store: Store, fromGitDir: string, ids: string[]): Promise<void> {
  for (const id of ids) {
    const [from, to] = [contentIn(join(fromGitDir, 'lfs'), id), contentIn(lfsStorage(store), id)];
    if (!/^[\da-f]{64}$/.test(id) || existsSync(to) || !(await statOf(from))?.isFile()) continue;
    const draft = `${to}.${newId('new')}`;
    await mkdir(dirname(to), { recursive: true });
    await copyFile(from, draft, constants.COPYFILE_FICLONE);
    // No content may pass for another.
    const hash = createHash('sha256');
    await pipeline(createReadStream(draft), hash);
    await (hash.digest('hex') === id ? rename(draft, to) : rm(draft));
  }
}

/** Copies the contents that a run's own git-lfs has stored, of which its commits hold only pointers. */
export async function takeLfsContents(store: Store, fromGitDir: string): Promise<void> {
  if (fromGitDir === store.sourceDir) return;
  const options = { recursive: true, withFileTypes: true } as const;
  const entries = await readdir(join(fromGitDir, 'lfs/objects'), options).catch(() => []);
  await copyLfsContents(
    store,
    fromGitDir,
    entries.map(({ name }) => name),
  );
}

/** Says which of these files in a folder hold a pointer in place of their contents, if any do. */
export async function pointersAmong(store: Store, folder: string, paths: string[]) {
  const pointers: string[] = [];
  for (const path of paths) {
    const file = join(folder, path);
    const isSmall = ((await statOf(file))?.size ?? pointerBytes) < pointerBytes;
    if (isSmall && (await textOf(file)).startsWith('version https://git-lfs.github.com/spec/'))
      pointers.push(path);
  }
  const [first] = pointers;
  if (first === undefined) return undefined;
  const fix = store.hasLfs
    ? `Their contents are not in ${lfsStorage(store)}. Run \`git lfs pull\` to get them.`
    : 'Install git-lfs on the PATH of the Tower, and restart it.';
  return `Git LFS left a pointer in place of ${counted(pointers.length, 'file')}, such as ${JSON.stringify(clip(first, 200))}. ${fix}`;
}
