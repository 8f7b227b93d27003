import { existsSync } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { TreeState } from '@layover/db/schema';
import { copyIndex, ignoreLine } from './capture.ts';
import { isDirect, readJson, remove, textOf, writeWhole } from './files.ts';
import { asLines, fallbackIdentity } from './git.ts';
import { lfsFilter } from './lfs.ts';
import { objectsOf } from './objects.ts';
import { gitDirsOf } from './place.ts';
import { existing, type Ref } from './refs.ts';
import { originOf, sourceRefs } from './source.ts';
import { gitOn, type Store, settingOf } from './store.ts';

/** A folder of the Tower's in which runs work. What it knows of the folder lies out of their reach. */
export interface Site {
  store: Store;
  name: string;
  folder: string;
}

export interface Note {
  rootId: string;
  /** What it held when it was last laid out or saved. */
  state: TreeState;
  /** The objects that its refs began with, which the store has to keep for it. */
  given: string[];
  /** What `setup` was last run for, and the paths that it and `copy` have added. */
  readyFor?: string;
  extras: string[];
  usedAt: number;
}

export const siteOf = (store: Store, kind: 'trees' | 'snapshots', name: string): Site => ({
  store,
  name,
  folder: join(store.home, kind, name),
});

const notePath = ({ store, name }: Site) => join(store.home, 'notes', `${name}.json`);
export const indexPath = ({ store, name }: Site) => join(store.home, 'notes', `${name}.index`);

export const readNote = async (site: Site): Promise<Note | undefined> =>
  (await isDirect(site.folder)) ? readJson<Note>(notePath(site)) : undefined;

export const writeNote = (site: Site, note: Note): Promise<void> =>
  writeWhole(notePath(site), JSON.stringify(note));

/** The note goes first, so that a folder that was half removed is never taken for a tree. */
export async function removeSite(site: Site): Promise<void> {
  for (const path of [notePath(site), indexPath(site), site.folder]) await remove(path);
}

const quoted = (value: string) => `"${value.replace(/["\\]/g, '\\$&').replace(/\n/g, '\\n')}"`;

/** The user's settings are included and not copied, so that a password among them is written nowhere. */
function configFor(store: Store, path: string, usersGitDir: string | undefined): string {
  const origin = path === '' ? originOf(store) : undefined;
  const asWritten = settingOf(store.settings, 'remote.origin.url');
  const who = (key: 'name' | 'email') =>
    quoted(settingOf(store.settings, `user.${key}`) || fallbackIdentity[key]);
  return asLines([
    ...(usersGitDir ? [`[include]\npath = ${quoted(join(usersGitDir, 'config'))}`] : []),
    ...(origin && !usersGitDir
      ? [`[remote "origin"]\nurl = ${quoted(origin)}\nfetch = +refs/heads/*:refs/remotes/origin/*`]
      : []),
    ...(origin && asWritten && origin !== asWritten
      ? [`[url ${quoted(origin)}]\ninsteadOf = ${quoted(asWritten)}`]
      : []),
    `[core]\nbare = false\nrepositoryFormatVersion = ${store.objectFormat === 'sha1' ? 0 : 1}`,
    'sparseCheckout = false\nsplitIndex = false\nfsmonitor = false',
    ...(store.objectFormat === 'sha1' ? [] : [`[extensions]\nobjectFormat = ${store.objectFormat}`]),
    ...(store.hasLfs ? [`[filter "lfs"]\nprocess = ${lfsFilter}\nrequired = true`] : []),
    `[user]\nname = ${who('name')}\nemail = ${who('email')}`,
    '[push]\ndefault = current\n[gc]\nauto = 0',
  ]);
}

/** A git directory with refs of its own, which borrows the store's objects. */
async function makeGitDir(
  site: Site,
  path: string,
  at: Pick<TreeState, 'head' | 'branch'>,
  refs: Ref[],
  ignored: string,
) {
  const { store } = site;
  const { checkout } = store.place;
  const gitDir = join(site.folder, path, '.git');
  const usersGitDir = checkout && gitDirsOf(join(checkout, path))?.common;
  const branch = `refs/heads/${at.branch ?? 'main'}`;
  const isDetached = at.branch === null && at.head !== null;
  const named = new Map(refs.map(({ name, id }) => [name, id]));
  if (!isDetached) named.delete(branch);
  if (!isDetached && at.head) named.set(branch, at.head);
  await remove(gitDir);
  for (const part of ['objects/info', 'refs/heads', 'info'])
    await mkdir(join(gitDir, part), { recursive: true });
  const files = {
    HEAD: isDetached ? `${at.head}\n` : `ref: ${branch}\n`,
    config: configFor(store, path, usersGitDir),
    'packed-refs': asLines(Array.from(named, ([name, id]) => `${id} ${name}`)),
    shallow: await textOf(join(store.gitDir, 'shallow')),
    'objects/info/alternates': `${objectsOf(store.gitDir)}\n`,
    'info/exclude': `${usersGitDir ? await textOf(join(usersGitDir, 'info/exclude')) : ''}\n${ignored}`,
  };
  for (const [name, text] of Object.entries(files)) if (text) await writeFile(join(gitDir, name), text);

  // The index matches HEAD, so what was uncommitted shows as such. It keeps the file times that the Tower's has.
  if (!at.head) return;
  const index = join(gitDir, 'index');
  if (path === '') await copyIndex(indexPath(site), index);
  await gitOn(store, join(site.folder, path), index)(['read-tree', '--reset', at.head]);
}

/**
 * Makes a site hold a state, writing only the files that differ. Ignored files stay, as do `extras`.
 * Whatever else was there is gone, its git directories too.
 */
export async function layOut(
  site: Site,
  state: TreeState,
  use: Pick<Note, 'rootId' | 'usedAt'>,
): Promise<Note> {
  const { store, folder } = site;
  const earlier = await readNote(site);
  if (!earlier) await removeSite(site);
  await remove(notePath(site));
  await remove(`${indexPath(site)}.lock`);
  await mkdir(folder, { recursive: true });
  for (const path of Object.keys(earlier?.state.nested ?? {}))
    if (await isDirect(join(folder, path))) await remove(join(folder, path, '.git'));

  const run = gitOn(store, folder, indexPath(site));
  const extras = earlier?.extras ?? [];
  const ignored = extras.map(ignoreLine).join('');
  await run(['read-tree', '--reset', '-u', state.files], { settings: [['checkout.workers', '0']] });
  if (earlier) {
    const rules = `${await textOf(join(store.sourceDir, 'info/exclude'))}\n${ignored}`.split(/\r?\n/);
    await run([
      'clean',
      '-ffdq',
      ...rules.filter((rule) => /^[^#]/.test(rule)).map((rule) => `--exclude=${rule}`),
    ]);
  }

  const refs = await sourceRefs(store);
  await makeGitDir(site, '', state, refs, ignored);
  for (const [path, id] of Object.entries(state.nested)) {
    if (!(await isDirect(join(folder, path)))) continue;
    const [head = null] = await existing(store.gitDir, id ? [id] : []);
    await makeGitDir(site, path, { head, branch: null }, [], '');
  }
  // What `setup` made is gone if a reader removed it, or if an earlier state held the same paths.
  const left = extras.filter((path) => existsSync(join(folder, path)));
  const readyFor = left.length === extras.length ? earlier?.readyFor : undefined;
  const note = { ...use, state, given: refs.map(({ id }) => id), readyFor, extras: left };
  await writeNote(site, note);
  return note;
}
