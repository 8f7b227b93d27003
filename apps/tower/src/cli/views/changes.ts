import type { Client } from '../../api/client.ts';
import { LayoverError } from '../../errors.ts';
import { counted } from '../../text.ts';
import type { GlobalOptions } from '../action.ts';
import { oneLine, plain, printJson, printNote } from '../output.ts';
import type { RunView } from './words.ts';

export function changesInWords({ workspace }: Pick<RunView, 'workspace'>): string {
  const { stat, trouble } = workspace ?? {};
  const size =
    stat?.files && `${counted(stat.files, 'file')} changed, +${stat.insertions} -${stat.deletions}.`;
  return [size, trouble].filter(Boolean).join(' ');
}

/** Prints the patch of a run, or those of an itinerary's runs in order. */
export async function showDiff(api: Client, { json }: GlobalOptions, id: string): Promise<void> {
  const isRun = id.startsWith('run_');
  const runs = isRun ? [await api.runs.show.query({ id })] : (await api.itineraries.show.query({ id })).runs;
  const saved = runs.filter(({ workspace }) => workspace?.stat);
  if (saved.length === 0) {
    const why =
      runs.at(-1)?.workspace?.trouble ?? 'Only a read-write run in a repository has one, once it has ended.';
    throw new LayoverError('not_found', `${id} has no diff. ${why}`);
  }
  const diffs = [];
  for (const run of saved) diffs.push({ run, diff: await api.runs.diff.query({ id: run.id }) });
  if (json) {
    const items = diffs.map(({ run, diff }) => ({ id: run.id, ...diff }));
    return printJson(isRun ? items[0] : { id, runs: items });
  }
  for (const { run, diff } of diffs) {
    printNote(oneLine(`${run.agent} ${run.id}: ${changesInWords(run) || 'No changes.'}`));
    // A pipe gets the patch as it is, so that `git apply` can take it.
    process.stdout.write(process.stdout.isTTY ? plain(diff?.patch ?? '') : (diff?.patch ?? ''));
  }
}
