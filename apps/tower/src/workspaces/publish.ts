import { join } from 'node:path';
import { git, linesOf, present } from './git.ts';
import { borrowing, readPack, writePack } from './objects.ts';
import { listRefs, setRefs } from './refs.ts';
import { type Store, withScratch } from './store.ts';

export const runRef = (runId: string): string => `refs/layover/runs/${runId}`;
/** Where the Tower last left a branch, which tells it whether somebody else has moved it since. */
export const placedRef = (branch: string): string => `refs/layover/placed/${branch}`;

/** Makes refs appear in the user's repository. It fails, and changes nothing, if their history would have holes there. */
export async function publish(store: Store, refs: [name: string, id: string][]): Promise<void> {
  const { sourceDir } = store;
  if (sourceDir !== store.gitDir) {
    const theirs = await listRefs(sourceDir, 'refs/heads', 'refs/remotes');
    const revisions = [...refs.map(([, id]) => id), ...present(theirs.map(({ id }) => `^${id}`))];
    await withScratch(store, async (file) => {
      const env = { ...borrowing(sourceDir), GIT_SHALLOW_FILE: join(sourceDir, 'shallow') };
      await writePack(store, file, revisions, ['--local'], env);
      await readPack(store, file, sourceDir);
    });
  }
  await setRefs(sourceDir, refs);
}

/** Where a branch is, and why the Tower must leave it there, if it must. */
async function lookAt({ sourceDir }: Store, branch: string): Promise<{ id?: string; why?: string }> {
  const names = [`refs/heads/${branch}`, placedRef(branch)];
  const format = '--format=%(refname) %(objectname) %(worktreepath)';
  const listed = linesOf(await git(sourceDir, ['for-each-ref', format, ...names])).map((line) =>
    line.split(' '),
  );
  const [found, placed] = names.map((name) => listed.find(([each]) => each === name));
  const [, id, checkedOutIn] = found ?? [];
  if (checkedOutIn) return { id, why: 'it is checked out' };
  return { id, why: id && id !== placed?.[1] ? 'somebody else has moved it' : undefined };
}

/** Moves an itinerary's branch in the user's repository, or says why it did not. `isPublished` spares copying its history. */
export async function placeBranch(
  store: Store,
  branch: string,
  head: string,
  { isPublished = false } = {},
): Promise<string | undefined> {
  const { id, why } = await lookAt(store, branch);
  if (id === head) return undefined;
  if (why) return `The branch ${branch} was left where it is, because ${why}. The work is at ${head}.`;
  const refs: [string, string][] = [
    [`refs/heads/${branch}`, head],
    [placedRef(branch), head],
  ];
  await (isPublished ? setRefs(store.sourceDir, refs) : publish(store, refs));
  return undefined;
}

/** Removes a branch that never got a commit. */
export async function dropUnusedBranch(store: Store, branch: string, base: string | null): Promise<void> {
  const { id, why } = await lookAt(store, branch);
  if (id !== base || why) return;
  await setRefs(store.sourceDir, [
    [`refs/heads/${branch}`, null],
    [placedRef(branch), null],
  ]);
}
