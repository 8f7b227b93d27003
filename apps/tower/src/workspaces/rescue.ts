import { join } from 'node:path';
import type { TreeState } from '@layover/db/schema';
import { capture, copyIndex } from './capture.ts';
import { textOf } from './files.ts';
import { asLines, git, linesOf, present } from './git.ts';
import type { Note, Site } from './lay-out.ts';
import { borrowing, commitFiles, takeObjects } from './objects.ts';
import { gitDirsOf } from './place.ts';
import { publish } from './publish.ts';
import { existing, listRefs, setRefs } from './refs.ts';
import { stateAt } from './source.ts';
import { gitOn, type Store, withScratch } from './store.ts';

type Find = [label: string, commit: string];

/** A version of a file that was staged and then changed again is in the index alone. */
const stagedIn = (store: Store, folder: string, dirs: { own: string; common: string }, head: string | null) =>
  withScratch(store, async (index): Promise<Find[]> => {
    await copyIndex(join(dirs.own, 'index'), index);
    const run = (args: string[]) => gitOn(store, folder, index)(args, { env: borrowing(dirs.common) });
    // An index with conflicts has no tree, and its sides are commits already.
    const files = (await run(['write-tree']).catch(() => '')).trim();
    const isStaged = files && (await run(head ? ['diff-tree', head, files] : ['ls-tree', files])) !== '';
    if (!isStaged) return [];
    await takeObjects(store, dirs.common, [files]);
    return [['staged', await commitFiles(store, files, head, 'Index, saved by Layover')]];
  });

/** One repository's commits, stashes and staged changes that none of `elsewhere` leads to. */
async function findsIn(
  store: Store,
  folder: string,
  head: string | null,
  elsewhere: string[],
): Promise<Find[]> {
  const dirs = gitDirsOf(folder);
  if (!dirs) return [];
  const refs = await listRefs(dirs.own);
  const stashes = linesOf(await textOf(join(dirs.common, 'logs/refs/stash'))).map(
    (line) => line.split(' ')[1],
  );
  const candidates: Find[] = [
    ...refs.map(({ name, target }): Find => [name.slice('refs/'.length), target]),
    ...present(stashes).map((id): Find => ['stash', id]),
    ...present([head]).map((id): Find => ['head', id]),
  ].filter(([label]) => !label.startsWith('remotes/'));
  const pushed = refs.filter(({ name }) => name.startsWith('refs/remotes/')).map(({ id }) => id);
  const input = asLines([
    ...candidates.map(([, id]) => id),
    ...[...pushed, ...elsewhere].map((id) => `^${id}`),
  ]);
  await takeObjects(store, dirs.common, present(candidates.map(([, id]) => id)));
  const env = borrowing(dirs.common);
  const unique = new Set(
    linesOf(await git(store.gitDir, ['rev-list', '--ignore-missing', '--stdin'], { input, env })),
  );
  return [
    ...candidates.filter(([, id]) => unique.delete(id)),
    ...(await stagedIn(store, folder, dirs, head)),
  ];
}

/**
 * Puts every change that exists only in a tree under refs/layover/kept, which is never pruned, and gives
 * those refs. Once this has resolved, the tree can go.
 */
export async function rescue(site: Site, note: Note, base: TreeState | undefined): Promise<string[]> {
  const { store, folder, name } = site;
  const state = await capture(store, folder);
  const theirs = (await listRefs(store.sourceDir, 'refs/heads', 'refs/remotes', 'refs/tags')).map(
    ({ id }) => id,
  );
  const started = [base?.head, ...Object.values(base?.nested ?? {})];
  const elsewhere = await existing(store.gitDir, present([...theirs, ...note.given, ...started]));

  const isClean = state.files === (await stateAt(store, state.head).catch(() => undefined))?.files;
  const finds: Find[] = isClean ? [] : [['files', state.commit]];
  for (const [path, head] of [['', state.head] as const, ...Object.entries(state.nested)]) {
    const found = await findsIn(store, join(folder, path), head, elsewhere);
    finds.push(...found.map(([label, id]): Find => [path ? `${path}/${label}` : label, id]));
  }
  const refs = finds.map(
    ([label, id]): Find => [
      `refs/layover/kept/${name}/${label.replace(/[^\w-]+/g, '-').slice(-100)}-${id.slice(0, 8)}`,
      id,
    ],
  );
  await setRefs(store.gitDir, refs);
  // What the user's repository cannot take, such as a commit on a shallow clone, is safe in the store.
  for (const ref of refs) await publish(store, [ref]).catch(() => {});
  return refs.map(([ref]) => ref);
}
