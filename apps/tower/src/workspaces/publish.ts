import { join } from 'node:path';
import { git, present } from './git.ts';
import { borrowing, readPack, writePack } from './objects.ts';
import { commitOf, listRefs, setRefs } from './refs.ts';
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

/** Why the Tower must leave a branch where it is, if it must. */
async function whyUntouchable({ sourceDir }: Store, branch: string): Promise<string | undefined> {
  const format = '--format=%(objectname) %(worktreepath)';
  const [listed, placed] = await Promise.all([
    git(sourceDir, ['for-each-ref', format, `refs/heads/${branch}`]),
    commitOf(sourceDir, placedRef(branch)),
  ]);
  const [id, checkedOutIn] = listed.trim().split(' ');
  if (checkedOutIn) return 'it is checked out';
  return id && id !== placed ? 'somebody else has moved it' : undefined;
}

/** Moves an itinerary's branch in the user's repository, or says why it did not. */
export async function placeBranch(store: Store, branch: string, head: string): Promise<string | undefined> {
  if ((await commitOf(store.sourceDir, `refs/heads/${branch}`)) === head) return undefined;
  const why = await whyUntouchable(store, branch);
  if (why) return `The branch ${branch} was left where it is, because ${why}. The work is at ${head}.`;
  await publish(store, [
    [`refs/heads/${branch}`, head],
    [placedRef(branch), head],
  ]);
  return undefined;
}

/** Removes a branch that never got a commit. */
export async function dropUnusedBranch(store: Store, branch: string, base: string | null): Promise<void> {
  const isUnused = base !== null && (await commitOf(store.sourceDir, `refs/heads/${branch}`)) === base;
  if (!isUnused || (await whyUntouchable(store, branch))) return;
  await setRefs(store.sourceDir, [
    [`refs/heads/${branch}`, null],
    [placedRef(branch), null],
  ]);
}
