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

const ask = async (gitDir: string, args: string[]): Promise<string | null> =>
  (await git(gitDir, args, { ifRefused: '' })).trim() || null;

export const commitOf = (gitDir: string, name: string): Promise<string | null> =>
  ask(gitDir, ['rev-parse', '--verify', '--quiet', '--end-of-options', `${name}^{commit}`]);

const branchOf = async (gitDir: string): Promise<string | null> =>
  (await ask(gitDir, ['symbolic-ref', '--quiet', 'HEAD']))?.replace(/^refs\/heads\//, '') ?? null;

/** The commit and the branch that are checked out. Only a branch with no commit takes a second process. */
export async function headOf(gitDir: string): Promise<{ head: string | null; branch: string | null }> {
  const args = ['rev-parse', 'HEAD^{commit}', '--symbolic-full-name', 'HEAD', '--'];
  const [head = null, name = ''] = linesOf(await git(gitDir, args, { ifRefused: '' }));
  return {
    head,
    branch: /^refs\/heads\/(.+)/.exec(name)?.[1] ?? (name === 'HEAD' ? null : await branchOf(gitDir)),
  };
}

const agrees = async (gitDir: string, args: string[], input?: string): Promise<boolean> =>
  (await git(gitDir, args, { input, ifRefused: 'no' })) === '';

export const isAncestor = (gitDir: string, older: string, newer: string): Promise<boolean> =>
  agrees(gitDir, ['merge-base', '--is-ancestor', older, newer]);

/** Whether a git directory has all that these revisions lead to. A commit can arrive before its files do. */
export const hasWhole = (gitDir: string, revisions: string[], ...flags: string[]): Promise<boolean> =>
  agrees(gitDir, ['rev-list', '--objects', '--quiet', ...flags, '--stdin'], asLines(revisions));

/** Those of the objects that a git directory has. */
export async function existing(gitDir: string, ids: string[]): Promise<string[]> {
  if (ids.length === 0) return [];
  const output = await git(gitDir, ['cat-file', '--batch-check=%(objectname)'], { input: asLines(ids) });
  return linesOf(output).filter((line) => !line.endsWith(' missing'));
}
