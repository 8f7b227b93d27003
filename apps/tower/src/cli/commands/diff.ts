import { existsSync } from 'node:fs';
import { hashSource } from '@layover/config';
import { diffSources, type SourceDiff } from '@layover/config/diff';
import { shortHash } from '../../text.ts';
import type { GlobalOptions } from '../action.ts';
import { type Connection, withTower } from '../connection/connect.ts';
import { loadChecked } from '../load-definition.ts';
import { oneLine, paint, plain, print, printJson } from '../output.ts';
import { printWrapped } from '../views/layout.ts';

interface Comparison extends SourceDiff {
  from: { hash: string } | null;
  to: { hash: string; file?: string };
}

/** Undefined unless the local file is an edit of this factory. */
async function localChanges(
  { api }: Connection,
  file: string,
  factory?: string,
): Promise<Comparison | undefined> {
  if (!existsSync(file)) return undefined;
  const { name, source } = loadChecked(file).definition;
  const active = await api.versions.show.query({ factory });
  const hash = hashSource(source);
  if (name !== active.factory || hash === active.hash) return undefined;
  // A push leaves a factory in its folder, so that is no change.
  const diff = diffSources({ dir: source.dir, main: active.main, files: active.files }, source);
  return { from: { hash: active.hash }, to: { hash, file }, ...diff };
}

function printComparison({ from, to, changes, text }: Comparison): void {
  const target = to.file === undefined ? shortHash(to) : `${to.file}, which is not pushed`;
  print(paint('bold', `From ${from ? shortHash(from) : 'nothing'} to ${target}`));
  if (changes.length === 0) printWrapped('Nothing changes in meaning.', 2);
  for (const { risky, summary } of changes)
    printWrapped(`${risky ? `${paint('yellow', 'risky:')} ` : ''}${oneLine(summary)}`, 2);
  if (text === '') return;
  const colour = (line: string) =>
    /^[+-]/.test(line) ? paint(line.startsWith('+') ? 'green' : 'red', line) : plain(line);
  print(`\n${text.trimEnd().split('\n').map(colour).join('\n')}`);
}

export const run = (options: GlobalOptions, first?: string, second?: string) =>
  withTower(options, async (tower) => {
    const factory = await tower.factory();
    const stored = second === undefined ? { version: first } : { against: first, version: second };
    const local = first === undefined ? await localChanges(tower, options.config, factory) : undefined;
    const comparison = local ?? (await tower.api.versions.diff.query({ factory, ...stored }));
    if (options.json) printJson(comparison);
    else printComparison(comparison);
  });
