import { asLines, git, linesOf } from './git.ts';

export interface Ref {
  name: string;
  id: string;
  /** What an annotated tag points at, and otherwise `id`. */
  target: string;
}

export async function listRefs(gitDir: string, ...prefixes: string[]): Promise<Ref[]> {
  const format = '--format=%(refname) %(objectname) %(*objectname)';
  return linesOf(await git(gitDir, ['for-each-ref', format, ...prefixes])).map((line) => {
    const [name = '', id = '', peeled] = line.split(' ');
    return { name, id, target: peeled || id };
  });
}

/** Sets refs in one transaction. Null deletes one. */
export async function setRefs(gitDir: string, refs: [name: string, id: string | null][]): Promise<void> {
  if (refs.length === 0) return;
  const input = asLines(refs.map(([name, id]) => (id ? `update ${name} ${id}` : `delete ${name}`)));
  await git(gitDir, ['update-ref', '--no-deref', '--stdin'], { input });
}

export const commitOf = (gitDir: string, name: string): Promise<string | null> =>
  git(gitDir, ['rev-parse', '--verify', '--quiet', '--end-of-options', `${name}^{commit}`]).then(
    (output) => output.trim(),
    () => null,
  );

const branchOf = (gitDir: string): Promise<string | null> =>
  git(gitDir, ['symbolic-ref', '--quiet', 'HEAD']).then(
    (output) => output.trim().replace(/^refs\/heads\//, ''),
    () => null,
  );

/** The commit and the branch that are checked out. Only a branch with no commit takes a second process. */
export async function headOf(gitDir: string): Promise<{ head: string | null; branch: string | null }> {
  const args = ['rev-parse', 'HEAD^{commit}', '--symbolic-full-name', 'HEAD', '--'];
  const [head = null, name = ''] = linesOf(await git(gitDir, args).catch(() => ''));
  return {
    head,
    branch: /^refs\/heads\/(.+)/.exec(name)?.[1] ?? (name === 'HEAD' ? null : await branchOf(gitDir)),
  };
}

export const isAncestor = (gitDir: string, older: string, newer: string): Promise<boolean> =>
  git(gitDir, ['merge-base', '--is-ancestor', older, newer]).then(
    () => true,
    () => false,
  );

/** Those of the objects that a git directory has. */
export async function existing(gitDir: string, ids: string[]): Promise<string[]> {
  if (ids.length === 0) return [];
  const output = await git(gitDir, ['cat-file', '--batch-check=%(objectname)'], { input: asLines(ids) });
  return linesOf(output).filter((line) => !line.endsWith(' missing'));
}
