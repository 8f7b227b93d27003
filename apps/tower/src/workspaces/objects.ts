import { open } from 'node:fs/promises';
import { join } from 'node:path';
import type { TreeState } from '@layover/db/schema';
import { inTurn, textOf, writeWhole } from './files.ts';
import { asLines, fallbackIdentity, type GitOptions, git, linesOf, present } from './git.ts';
import { listRefs, setRefs } from './refs.ts';
import { type Store, withScratch } from './store.ts';

const remembered = 32;
/** As in git itself, a smaller pack is kept as loose objects. */
const unpackLimit = 100;

export const objectsOf = (gitDir: string): string => join(gitDir, 'objects');

/** Lets git see another directory's objects too. The quotes keep a colon in the path from splitting it. */
export const borrowing = (gitDir: string) => ({
  GIT_ALTERNATE_OBJECT_DIRECTORIES: JSON.stringify(objectsOf(gitDir)),
});

/** Revisions that leave out commits, with their files whether or not they are ancestors of what is packed. */
export const without = (commits: string[]): string[] => commits.flatMap((id) => [`^${id}`, `^${id}^{tree}`]);

export async function writePack(
  store: Store,
  file: string,
  revisions: string[],
  flags: string[],
  env?: GitOptions['env'],
) {
  const args = ['pack-objects', '--revs', '--stdout', '--quiet', '--delta-base-offset', ...flags];
  await git(store.gitDir, args, { input: asLines(revisions), outputFile: file, env });
}

/** Git works out each object's id again, so a pack cannot pass one object off as another. */
export async function readPack(store: Store, file: string, intoGitDir = store.gitDir): Promise<void> {
  const handle = await open(file);
  const { buffer: header } = await handle.read(Buffer.alloc(12), 0, 12).finally(() => handle.close());
  const count = header.readUInt32BE(8);
  if (count === 0) return;
  await git(store.gitDir, count < unpackLimit ? ['unpack-objects', '-q'] : ['index-pack', '--stdin'], {
    inputFile: file,
    env: { GIT_OBJECT_DIRECTORY: objectsOf(intoGitDir) },
  });
}

function forgetOldest(collection: Set<string> | Map<string, string>): void {
  for (const key of collection.keys()) if (collection.size > remembered) collection.delete(key);
}

/** The store has to know where a shallow repository's history stops. */
async function addShallow(store: Store, fromGitDir: string): Promise<void> {
  const theirs = linesOf(await textOf(join(fromGitDir, 'shallow'))).filter((id) =>
    /^[0-9a-f]{40,64}$/.test(id),
  );
  if (theirs.length === 0) return;
  const file = join(store.gitDir, 'shallow');
  await inTurn(file, async () =>
    writeWhole(file, asLines(present([...linesOf(await textOf(file)), ...theirs]))),
  );
}

/** Copies into the store what it lacks of these objects and all that they lead to. Only objects are read. */
export async function takeObjects(store: Store, fromGitDir: string, ids: string[]): Promise<void> {
  const wanted = ids.filter((id) => !store.tips.has(id) && !store.recent.has(id));
  if (wanted.length === 0 || fromGitDir === store.gitDir) return;
  await addShallow(store, fromGitDir);
  const known = [...store.tips, ...store.recent].map((id) => `^${id}`);
  await withScratch(store, async (file) => {
    const env = { GIT_OBJECT_DIRECTORY: objectsOf(fromGitDir), ...borrowing(store.gitDir) };
    // `--local` leaves out all that is borrowed, which is right only if the store is the one lender.
    const lenders = linesOf(await textOf(join(objectsOf(fromGitDir), 'info/alternates')));
    const local = lenders.every((each) => each === objectsOf(store.gitDir)) ? ['--local'] : [];
    // A partial clone lacks the contents of old files.
    await writePack(store, file, [...wanted, ...known], [...local, '--missing=allow-any'], env);
    await readPack(store, file);
  });
  for (const id of wanted.slice(-remembered)) store.recent.add(id);
  forgetOldest(store.recent);
}

export async function commitFiles(store: Store, files: string, head: string | null, message: string) {
  const settings = Object.entries(fallbackIdentity).map(([key, value]): [string, string] => [
    `user.${key}`,
    value,
  ]);
  const args = ['commit-tree', files, ...(head ? ['-p', head] : []), '-m', message];
  return (await git(store.gitDir, args, { settings })).trim();
}

export async function stateOf(store: Store, parts: Omit<TreeState, 'commit'>): Promise<TreeState> {
  const key = `${parts.files} ${parts.head}`;
  const commit =
    store.commits.get(key) ??
    (await commitFiles(store, parts.files, parts.head, 'Working tree, saved by Layover'));
  store.commits.set(key, commit);
  forgetOldest(store.commits);
  return { ...parts, commit };
}

export const commitsOf = (state: TreeState): string[] =>
  present([state.commit, ...Object.values(state.nested)]);

const heldRef = (rootId: string, id: string): string => `refs/held/${rootId}/${id}`;

export const isHeld = async (store: Store, rootId: string, id: string): Promise<boolean> =>
  store.held.has(heldRef(rootId, id)) || (await listRefs(store.gitDir, heldRef(rootId, id))).length > 0;

/** Keeps commits in the store for as long as the history of their trigger is kept. */
export async function hold(store: Store, rootId: string, commits: string[]): Promise<void> {
  const refs = commits.map((id): [string, string] => [heldRef(rootId, id), id]);
  const added = refs.filter(([name]) => !store.held.has(name));
  await setRefs(store.gitDir, added);
  for (const [name] of added) store.held.add(name);
  forgetOldest(store.held);
}

/** Puts the files of nested repositories in place of the links to them. */
export function graft(store: Store, files: string, nested: [path: string, files: string][]): Promise<string> {
  if (nested.length === 0) return Promise.resolve(files);
  return withScratch(store, async (index) => {
    const env = { GIT_INDEX_FILE: index };
    await git(store.gitDir, ['read-tree', files], { env });
    const input = nested.map(([path]) => `0 ${'0'.repeat(files.length)}\t${path}\0`).join('');
    await git(store.gitDir, ['update-index', '-z', '--index-info'], { env, input });
    for (const [path, inner] of nested)
      await git(store.gitDir, ['read-tree', '-i', `--prefix=${path}/`, inner], { env });
    return (await git(store.gitDir, ['write-tree'], { env })).trim();
  });
}

/** The nested repositories of a tree, from those directly in it and the ones in them. */
export const nestedHeads = (
  inner: [path: string, state: Pick<TreeState, 'head' | 'nested'>][],
): TreeState['nested'] =>
  Object.fromEntries(
    inner.flatMap(([path, { head, nested }]) => [
      [path, head],
      ...Object.entries(nested).map(([below, id]) => [`${path}/${below}`, id]),
    ]),
  );
