import { createTwoFilesPatch, FILE_HEADERS_ONLY, formatPatch } from 'diff';
import type { Source } from '../definition.ts';
import { textOf } from '../includes.ts';
import { parseDefinition } from '../parse.ts';
import { type Fact, type Facts, factsOf } from './facts.ts';

export interface Change {
  /** What changed, such as `agent tester`. */
  subject: string;
  /** One line that stands alone. */
  summary: string;
  /** True if it lets the factory run, reach or spend something that it could not before. */
  risky: boolean;
}

export interface SourceDiff {
  /** The risky ones first. */
  changes: Change[];
  /** A unified diff of the files. */
  text: string;
}

function isRisky(before: Fact, after: Fact): boolean {
  if (typeof after.risk === 'number' && typeof before.risk === 'number') return after.risk > before.risk;
  // Taking an argument away can lift a restriction, so that is risky too.
  return after.risk === true || before.risk === true;
}

function describe(key: string, before: Fact, after: Fact): string {
  const [old, now] = [before.text, after.text].map((text) => text?.replace(/\n\s*/g, ' '));
  // A risky value is always shown whole.
  if (!after.risk && !before.risk && `${old}${now}`.length > 160) return `${key} changed`;
  if (old === undefined) return `${key} set to ${now}`;
  return now === undefined ? `${key} removed (was ${old})` : `${key} changed from ${old} to ${now}`;
}

function subjectChanges(subject: string, before: Facts | undefined, after: Facts | undefined): Change[] {
  if (!after) return [{ subject, summary: `${subject} removed`, risky: subject.startsWith('rate ') }];
  if (!before) {
    const shown = Object.entries(after).filter(
      ([, { text, risk }]) => text !== undefined && text !== 'false' && risk !== undefined,
    );
    const details = shown.map(([key, { text }]) => `${key} ${text}`).join('; ');
    return [{ subject, summary: `${subject} added${details && `: ${details}`}`, risky: true }];
  }
  return Object.keys({ ...before, ...after }).flatMap((key) => {
    const [old, now] = [before[key] ?? {}, after[key] ?? {}];
    if (old.text === now.text && (old.text === undefined || old.risk === now.risk)) return [];
    return { subject, summary: `${subject}: ${describe(key, old, now)}`, risky: isRisky(old, now) };
  });
}

function patch(file: string, before: string | undefined, after: string | undefined): string {
  const names = [
    before === undefined ? '/dev/null' : `a/${file}`,
    after === undefined ? '/dev/null' : `b/${file}`,
  ] as const;
  const between = (old = '', now = '') =>
    createTwoFilesPatch(...names, old, now, undefined, undefined, {
      context: 3,
      headerOptions: FILE_HEADERS_ONLY,
      maxEditLength: 1000,
    });
  return between(before, after) ?? wholePatch(names, before, after);
}

/** The shortest diff takes quadratic time, so a file with many edits is shown as replaced. */
function wholePatch([oldFileName, newFileName]: readonly [string, string], before = '', after = ''): string {
  const marked = (sign: string, text: string) =>
    (text.match(/[^\n]*\n|[^\n]+/g) ?? []).flatMap((line) =>
      line.endsWith('\n') ? sign + line.slice(0, -1) : [sign + line, '\\ No newline at end of file'],
    );
  const [removed, added] = [marked('-', before), marked('+', after)];
  const size = (lines: string[]) => lines.filter((line) => !line.startsWith('\\')).length;
  const hunk = {
    oldStart: 1,
    oldLines: size(removed),
    newStart: 1,
    newLines: size(added),
    lines: [...removed, ...added],
  };
  return formatPatch(
    { oldFileName, newFileName, oldHeader: undefined, newHeader: undefined, hunks: [hunk] },
    FILE_HEADERS_ONLY,
  );
}

/** What changed between two versions, by meaning and as text. Throws if either cannot be read. */
export function diffSources(before: Source, after: Source): SourceDiff {
  const [old, now] = [factsOf(parseDefinition(before)), factsOf(parseDefinition(after))];
  const changes = [...new Set([...now.keys(), ...old.keys()])].flatMap((subject) =>
    subjectChanges(subject, old.get(subject), now.get(subject)),
  );
  let text = '';
  for (const file of Object.keys({ ...after.files, ...before.files })) {
    const [was, is] = [textOf(before, file), textOf(after, file)];
    if (was === is) continue;
    text += patch(file, was, is);
    if (file === before.main || file === after.main) continue;
    const verb = was === undefined ? 'added' : is === undefined ? 'removed' : 'changed';
    changes.push({ subject: `prompt ${file}`, summary: `prompt ${file} ${verb}`, risky: false });
  }
  return { changes: changes.sort((a, b) => Number(b.risky) - Number(a.risky)), text };
}
