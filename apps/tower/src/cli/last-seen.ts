import { readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Finding, hashSource, type Source } from '@layover/config';
import { dataFolderPath, ensureDataFolder } from '../data-folder.ts';
import { messageOf } from '../errors.ts';
import { shortHash } from '../text.ts';
import type { GlobalOptions } from './action.ts';

const shownChanges = 20;

/** One data folder can serve many factories, so each file has a record of its own. */
const recordName = ({ dir, main }: Source) =>
  `last-seen-${hashSource({ dir, main: join(dir, main), files: {} }).slice(0, 12)}.json`;

function recall(path: string): { source: Source; hash: string } | undefined {
  try {
    const source = JSON.parse(readFileSync(path, 'utf8')) as Source;
    return { source, hash: hashSource(source) };
  } catch {
    // A record that is absent or damaged is written anew.
    return undefined;
  }
}

function remember(options: GlobalOptions, source: Source): void {
  const path = join(ensureDataFolder(options), recordName(source));
  writeFileSync(`${path}.${process.pid}`, JSON.stringify(source), { mode: 0o600 });
  renameSync(`${path}.${process.pid}`, path);
}

async function listChanges(before: Source, after: Source): Promise<string> {
  const { diffSources } = await import('@layover/config/diff');
  const lines = diffSources(before, after).changes.map(
    ({ risky, summary }) => `${risky ? 'risky: ' : ''}${summary}`,
  );
  if (lines.length === 0) return 'Its meaning is the same.';
  if (lines.length > shownChanges)
    lines.splice(shownChanges, Infinity, `and ${lines.length - shownChanges} more`);
  return ['Check that you expect these changes:', ...lines].join('\n    ');
}

/** Warns once of a source that differs from the last one seen here, and records it as seen. */
export async function compareWithLastSeen(options: GlobalOptions, source: Source): Promise<Finding[]> {
  const last = recall(join(dataFolderPath(options), recordName(source)));
  const hash = hashSource(source);
  if (last?.hash === hash) return [];
  const at = { file: source.main, line: 1 };
  const findings: Finding[] = [];
  if (last) {
    const cause = `The factory has changed since it was last seen, from ${shortHash(last)} to ${shortHash({ hash })}.`;
    const fix = await listChanges(last.source, source).catch(
      () => 'Review it: the earlier version cannot be read.',
    );
    findings.push({ severity: 'warning', ...at, cause, fix });
  }
  try {
    remember(options, source);
  } catch (error) {
    findings.push({
      severity: 'note',
      ...at,
      cause: 'This version could not be recorded as seen.',
      fix: messageOf(error),
    });
  }
  return findings;
}
