import { join, posix } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { TreeState } from '@layover/db/schema';
import { LayoverError, messageOf } from '../errors.ts';
import { newId } from '../ids.ts';
import { inTurn } from './files.ts';
import { git, linesOf, present, type Setting } from './git.ts';
import { copyLfsContents } from './lfs.ts';
import { graft, nestedHeads, stateOf, takeObjects } from './objects.ts';
import { addressFrom, gitDirsOf, isPath } from './place.ts';
import { commitOf, existing, hasWhole, listRefs, type Ref, setRefs } from './refs.ts';
import { entriesOf, rereadSettings, type Store, settingOf } from './store.ts';

export const branchPrefix = 'layover/';
const aboutAccess = /^(credential\.|url\.|http\.|core\.sshcommand$)/;
const accessVariables = /^(SSH_AUTH_SOCK|GIT_(SSH|SSL|ASKPASS).*|(GH|GITHUB)_TOKEN|\w+_proxy|SSL_CERT_\w+)$/i;
const giveUpOnSilence: Setting[] = [
  ['http.lowSpeedLimit', '1'],
  ['http.lowSpeedTime', '120'],
];

export function originOf({ place, settings }: Store): string | undefined {
  if (place.url !== undefined) return place.url;
  const url = settingOf(settings, 'remote.origin.url');
  return url && addressFrom(place.checkout, url);
}

const withoutPassword = (text: string): string => text.replace(/(:\/\/)[^/\s]*@/g, '$1');

/** Of a repository's own settings, which a run in it could have written, only a header is used. */
async function gitOnline(store: Store, url: string, args: string[], signal?: AbortSignal): Promise<void> {
  const settings = store.settings.filter((setting) =>
    (setting.isLocal ? /^http\..*extraheader$/ : aboutAccess).test(setting[0]),
  );
  const variables = Object.entries(store.env).filter(([name]) => accessVariables.test(name));
  await git(store.gitDir, args, {
    // As a setting, an address with a password in it stays out of the arguments.
    settings: [...giveUpOnSilence, ...settings, ['remote.upstream.url', url]],
    env: { ...Object.fromEntries(variables), GIT_ALLOW_PROTOCOL: 'file:git:http:https:ssh' },
    signal,
  });
}

function fetch(store: Store, url: string, refspecs: string[], signal?: AbortSignal): Promise<void> {
  const flags = ['--quiet', '--prune', '--no-tags', '--no-write-fetch-head', '--update-shallow'];
  return gitOnline(store, url, ['fetch', ...flags, '--', 'upstream', ...refspecs], signal);
}

/** Gets the LFS contents of a commit. What cannot be had stays a pointer, and each run is told of that. */
export async function fetchLfsContents(store: Store, head: string, signal?: AbortSignal): Promise<void> {
  const url = originOf(store);
  if (!store.hasLfs || url === undefined) return;
  const fetchContents = async () => {
    const folder = url.startsWith('file:') ? fileURLToPath(url) : isPath(url) ? url : undefined;
    if (folder === undefined) return gitOnline(store, url, ['lfs', 'fetch', 'upstream', head], signal);
    // In an origin on this machine, git-lfs would look under the store's own `lfs.storage`.
    const listed = await git(store.gitDir, ['lfs', 'ls-files', '--long', head], { signal });
    const ids = linesOf(listed).map((line) => line.slice(0, 64));
    await copyLfsContents(store, gitDirsOf(folder)?.common ?? folder, ids);
  };
  await git(store.gitDir, ['grep', '--quiet', 'filter=lfs', head, '--', '*.gitattributes'])
    .then(fetchContents)
    .catch(() => signal?.throwIfAborted());
}

async function fetchCommit(store: Store, url: string, ref: string, signal?: AbortSignal) {
  const name = `refs/fetched/${newId('ref')}`;
  await fetch(store, url, [`+${ref}:${name}`], signal);
  const commit = await commitOf(store.gitDir, name);
  await setRefs(store.gitDir, [[name, null]]);
  return commit;
}

/** Brings the store's view of `origin` up to date. The user's own remote-tracking branches are left alone. */
export async function fetchOrigin(store: Store, signal?: AbortSignal): Promise<void> {
  const url = originOf(store);
  if (url === undefined) return;
  const refspecs = ['+refs/heads/*:refs/remotes/origin/*', '+refs/tags/*:refs/tags/*'];
  await inTurn(store.gitDir, () => fetch(store, url, refspecs, signal)).catch((error) => {
    const message = `The repository ${url} could not be fetched (${messageOf(error)}). Check its address, and that the Tower's user may read it without being asked for a password.`;
    throw new LayoverError('invalid', withoutPassword(message));
  });
}

/** The source's branches and tags, with their objects in the store. Other itineraries' branches are left out. */
export async function sourceRefs(store: Store): Promise<Ref[]> {
  const all = await listRefs(store.sourceDir, 'refs/heads', 'refs/remotes', 'refs/tags');
  const refs = all.filter(({ name }) => !name.startsWith(`refs/heads/${branchPrefix}`));
  await inTurn(join(store.gitDir, 'refs/source'), async () => {
    const added = present(refs.map(({ id }) => id)).filter((id) => !store.tips.has(id));
    await takeObjects(store, store.sourceDir, added);
    await setRefs(
      store.gitDir,
      added.map((id) => [`refs/source/${id}`, id]),
    );
    for (const id of added) store.tips.add(id);
  });
  return refs;
}

/** No option, refspec or revision expression passes for a name. */
const isRefName = (ref: string): boolean => !/^[-+/]|[\p{Cc} ~^:?*[\\]|\.\.|@\{/u.test(ref);

async function commitFor(store: Store, ref: string, signal: AbortSignal): Promise<string> {
  const refuse = (why: string) =>
    new LayoverError(
      'invalid',
      withoutPassword(
        `The ref ${JSON.stringify(ref)} ${why}. Cancel this work and trigger it with a branch, a tag, a commit or a full ref.`,
      ),
    );
  if (!isRefName(ref)) throw refuse('is not a name that git allows');
  // A ref such as refs/pull/7/head moves at the origin, so a copy of it here may be out of date.
  const isRemote = /^refs\/(?!heads\/|tags\/|remotes\/|layover\/)/.test(ref);
  const local = await commitOf(store.sourceDir, ref);
  const url = originOf(store);
  if (local && !(isRemote && url)) return local;
  if (url === undefined) throw refuse('is not in the repository, which has no origin to fetch it from');
  const fetched = await fetchCommit(store, url, ref, signal).catch((error) => {
    throw refuse(`could not be fetched from ${url} (${messageOf(error)})`);
  });
  if (!fetched) throw refuse('names no commit');
  store.recent.add(fetched);
  return fetched;
}

async function submoduleAddress(
  store: Store,
  commit: string,
  path: string,
  outer: string,
): Promise<string | undefined> {
  const listed = await git(store.gitDir, ['config', '-z', '--list', `--blob=${commit}:.gitmodules`]).catch(
    () => '',
  );
  const settings = entriesOf(listed).map((entry) => entry.split('\n') as [string, string]);
  const key = settings.find(([each, value]) => each.endsWith('.path') && value === path)?.[0];
  const url = key && settingOf(settings, key.replace(/path$/, 'url'));
  if (!url) return undefined;
  const [, host = '', rest = ''] = /^(\w+:\/\/[^/]*|[^/]*:)?(.*)$/.exec(outer) ?? [];
  if (/^\.\.?\//.test(url)) return host + posix.join(rest, url);
  // A remote repository must not name a folder of this machine.
  return (isPath(url) || url.startsWith('file:')) && !isPath(outer) ? undefined : url;
}

/** A commit's files with its submodules filled in: those that the user has checked out, or in a clone all. */
async function unfold(
  store: Store,
  head: string,
  from: { folder?: string; url?: string },
  signal?: AbortSignal,
) {
  const files = (await git(store.gitDir, ['rev-parse', `${head}^{tree}`])).trim();
  const hasModules = (await existing(store.gitDir, [`${head}:.gitmodules`])).length > 0;
  const entries = hasModules ? entriesOf(await git(store.gitDir, ['ls-tree', '-r', '-z', head])) : [];
  const inner: [string, Pick<TreeState, 'files' | 'head' | 'nested'>][] = [];
  for (const entry of entries.filter((each) => each.startsWith('160000'))) {
    const [, id = '', path = ''] = /(\w+)\t(.*)/s.exec(entry) ?? [];
    const folder = from.folder && join(from.folder, path);
    const checkedOut = folder && gitDirsOf(folder)?.common;
    if (folder && !checkedOut) continue;
    if (checkedOut && (await commitOf(checkedOut, id))) await takeObjects(store, checkedOut, [id]);
    const url = from.url && (await submoduleAddress(store, head, path, from.url));
    if (!(await hasWhole(store.gitDir, [id], '--no-walk'))) {
      if (!url) continue;
      await fetchCommit(store, url, id, signal);
    }
    inner.push([path, await unfold(store, id, { folder, url }, signal)]);
  }
  const grafts = inner.map(([path, parts]): [string, string] => [path, parts.files]);
  return { files: await graft(store, files, grafts), head, nested: nestedHeads(inner) };
}

/** A clean checkout of a commit that the store has. */
export async function stateAt(store: Store, head: string | null, signal?: AbortSignal): Promise<TreeState> {
  const parts = head
    ? await unfold(store, head, { folder: store.place.checkout, url: originOf(store) }, signal)
    : { files: (await git(store.gitDir, ['mktree'], { input: '' })).trim(), head, nested: {} };
  return stateOf(store, { ...parts, branch: null });
}

async function cloneHead(store: Store, url: string, branch: string | undefined, signal: AbortSignal) {
  const branches = await listRefs(store.gitDir, 'refs/remotes/origin');
  if (branch === undefined) return branches.length === 0 ? null : fetchCommit(store, url, 'HEAD', signal);
  const found = branches.find(({ name }) => name === `refs/remotes/origin/${branch}`);
  if (found) return found.id;
  throw new LayoverError(
    'invalid',
    withoutPassword(`${url} has no branch ${JSON.stringify(branch)}. Correct branch in [workspace].`),
  );
}

/** Where new work starts: at its ref, or else at the checkout's HEAD or the tip of the clone's branch. */
export async function startingState(
  store: Store,
  ref: string | null,
  signal: AbortSignal,
): Promise<TreeState> {
  const { place } = store;
  await (place.url === undefined ? rereadSettings(store) : fetchOrigin(store, signal));
  await sourceRefs(store);
  let head: string | null;
  if (ref !== null) head = await commitFor(store, ref, signal);
  else if (place.url !== undefined) head = await cloneHead(store, place.url, place.branch, signal);
  else head = await commitOf(join(place.checkout, '.git'), 'HEAD');
  await takeObjects(store, store.sourceDir, present([head]));
  if (head) await fetchLfsContents(store, head, signal);
  return stateAt(store, head, signal);
}
