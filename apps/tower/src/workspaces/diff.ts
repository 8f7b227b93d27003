import type { TreeState } from '@layover/db/schema';
import { cleanText, createMasker } from '../transcripts/mask.ts';
import { git } from './git.ts';
import { entriesOf, type Store } from './store.ts';

const longestPatch = 256 * 1024;
const mostFiles = 1000;
export const cutMarker = '\n[The patch is cut here. The saved ref has the whole change.]\n';

/** What changed between two states: totals, the first files, and the start of the patch, with secrets masked. */
export async function diffBetween(store: Store, before: TreeState, after: TreeState, secrets: string[]) {
  const diff = (flags: string[], maxBytes?: number) =>
    before.files === after.files
      ? ''
      : git(store.gitDir, ['diff-tree', '-r', ...flags, before.files, after.files], {
          maxBytes,
          settings: [['core.bigFileThreshold', '8m']],
        });
  // Twice the limit is read, so that a secret that lies across the cut is still found.
  const [counts, whole] = await Promise.all([diff(['--numstat', '-z']), diff(['--patch'], 2 * longestPatch)]);
  // In a patch, a sign comes between the lines of a secret that has several.
  const mask = createMasker([...secrets, ...secrets.flatMap((secret) => secret.split(/\r?\n/))]).text;
  const files = entriesOf(counts).map((entry) => {
    const [, insertions = '-', deletions = '-', path = ''] = /^(\S+)\t(\S+)\t(.*)$/s.exec(entry) ?? [];
    const lines = (count: string) => (count === '-' ? null : Number(count));
    return { path, insertions: lines(insertions), deletions: lines(deletions) };
  });
  const total = (of: 'insertions' | 'deletions') => files.reduce((sum, file) => sum + (file[of] ?? 0), 0);
  const masked = mask(whole);
  const isCut = masked.length > longestPatch || Buffer.byteLength(whole) >= 2 * longestPatch;
  return {
    stat: { files: files.length, insertions: total('insertions'), deletions: total('deletions') },
    files: files.slice(0, mostFiles).map((file) => ({ ...file, path: cleanText(mask(file.path)) })),
    patch: cleanText(isCut ? masked.slice(0, masked.lastIndexOf('\n', longestPatch)) + cutMarker : masked),
  };
}
