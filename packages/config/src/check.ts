import type { Definition, Source } from './definition.ts';
import { DefinitionError, type Finding, note, type Problem } from './findings.ts';
import { textOf } from './includes.ts';
import { limits } from './limits.ts';
import { type Draft, draftDefinition } from './parse.ts';
import { waysIn } from './reach.ts';
import { type Refusal, readMain, readPrompts } from './read-source.ts';
import { diskRules, rules } from './rules/all.ts';
import type { Rule } from './rules/rule.ts';
import { lineFinder } from './toml.ts';

export interface Checked {
  /** Unset if any finding is an error. */
  definition?: Definition;
  findings: Finding[];
}

const severities = ['error', 'warning', 'note'];

const moreErrors = note(
  [],
  `Only the first ${limits.findings} errors are shown.`,
  'Fix them and validate again.',
);

function assertStorable({ main, files }: Source): void {
  let total = 0;
  for (const [index, [file, text]] of Object.entries(files).entries()) {
    const bytes = Buffer.byteLength(text);
    total += bytes;
    if (bytes > limits.fileBytes)
      throw new DefinitionError(file, 1, 'This file is over the limit of 1 MiB.', 'Shorten it.');
    if (total > limits.sourceBytes || index >= limits.files) {
      throw new DefinitionError(
        main,
        1,
        `A factory can have at most ${limits.files} files and 16 MiB.`,
        'Use fewer or shorter prompt files.',
      );
    }
    const broken = `${file}${text}`.search(/[\0\p{Surrogate}]/u);
    if (broken < 0) continue;
    const line = `${file}${text}`.slice(0, broken).split('\n').length;
    throw new DefinitionError(
      file,
      line,
      'This line holds a NUL or a broken character.',
      'Remove it, and save the file as UTF-8.',
    );
  }
}

function assertFewEdges({ routes, source }: Definition): void {
  if (routes.reduce((sum, { from, to }) => sum + from.length * to.length, 0) <= limits.edges) return;
  throw new DefinitionError(
    source.main,
    1,
    `The routes connect more than ${limits.edges} pairs of agents.`,
    'Split the factory.',
  );
}

/** Runs the rules, leaves out echoes of a value that was lost, and stops at the limit on findings. */
function collect(draft: Draft, refused: Map<string, Refusal>, applied: Rule[]): Problem[] {
  const subject = { ...draft, refused, ways: waysIn(draft.definition) };
  const lost = new Set(draft.lost.map((path) => path.join('\0')));
  const isEcho = ({ lacks = [] }: Problem) =>
    lacks.some((path) => path.some((_, index) => lost.has(path.slice(0, index + 1).join('\0'))));
  const problems = new Map<string, Problem>();
  const counts = { error: 0, warning: 0, note: 0 };
  for (const rule of [() => draft.problems, ...applied]) {
    for (const problem of rule(subject)) {
      const id = JSON.stringify([problem.at, problem.cause]);
      if (isEcho(problem) || problems.has(id)) continue;
      if (counts[problem.severity]++ < limits.findings) problems.set(id, problem);
      else if (problem.severity === 'error') return [...problems.values(), moreErrors];
    }
  }
  return [...problems.values()];
}

function judge(draft: Draft, refused: Map<string, Refusal>, applied: Rule[]): Checked {
  const { definition } = draft;
  const { source } = definition;
  assertFewEdges(definition);
  let lineOf: ReturnType<typeof lineFinder> | undefined;
  const findings = collect(draft, refused, applied).map(({ severity, at, cause, fix }): Finding => {
    if (!Array.isArray(at)) return { severity, ...at, cause, fix };
    lineOf ??= lineFinder(textOf(source, source.main) ?? '');
    return { severity, file: source.main, line: lineOf(at), cause, fix };
  });
  const fileOrder = [...new Set([source.main, ...findings.map(({ file }) => file)])];
  findings.sort(
    (a, b) =>
      severities.indexOf(a.severity) - severities.indexOf(b.severity) ||
      fileOrder.indexOf(a.file) - fileOrder.indexOf(b.file) ||
      a.line - b.line,
  );
  return findings[0]?.severity === 'error' ? { findings } : { definition, findings };
}

function orFinding(check: () => Checked): Checked {
  try {
    return check();
  } catch (cause) {
    if (cause instanceof DefinitionError) return { findings: [cause.finding] };
    throw cause;
  }
}

/** Validates a source, which may be untrusted, without touching the disk. */
export function checkSource(source: Source): Checked {
  return orFinding(() => {
    assertStorable(source);
    return judge(draftDefinition(source), new Map(), rules);
  });
}

/** Reads and validates the factory whose file is at `path`. */
export function loadFactory(path: string): Checked {
  return orFinding(() => {
    const draft = draftDefinition(readMain(path));
    const refused = readPrompts(draft);
    assertStorable(draft.definition.source);
    return judge(draft, refused, [...rules, ...diskRules]);
  });
}
