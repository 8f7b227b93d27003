import { closest, distance } from 'fastest-levenshtein';

export interface Finding {
  severity: 'error' | 'warning' | 'note';
  /** A key of `Source.files`. */
  file: string;
  line: number;
  cause: string;
  fix: string;
}

/** A place in the factory's file, such as `['routes', 2, 'to']`. */
export type KeyPath = (string | number)[];

/** A finding before its line is looked up. */
export interface Problem extends Pick<Finding, 'severity' | 'cause' | 'fix'> {
  at: KeyPath | { file: string; line: number };
  /** Keys whose absence is the cause. If one was dropped as unreadable, this problem is only its echo. */
  lacks?: KeyPath[];
}

const problem =
  (severity: Finding['severity']) =>
  (at: Problem['at'], cause: string, fix: string, lacks?: KeyPath[]): Problem => ({
    severity,
    at,
    cause,
    fix,
    lacks,
  });
export const error = problem('error');
export const warning = problem('warning');
export const note = problem('note');

/** A definition or a prompt that cannot be read. Its message is a sentence with the cause and the fix. */
export class DefinitionError extends Error {
  override readonly name = 'DefinitionError';
  readonly finding: Finding;

  constructor(file: string, line: number, cause: string, fix: string) {
    super(`${file}:${line}: ${cause} ${fix}`);
    this.finding = { severity: 'error', file, line, cause, fix };
  }
}

export function formatFindings(findings: Finding[]): string {
  return findings
    .map(({ file, line, severity, cause, fix }) => `${file}:${line}: ${severity}: ${cause}\n  ${fix}`)
    .join('\n');
}

/** A user's text inside a sentence: short, and on one line. */
export const quote = (text: string): string =>
  JSON.stringify(text.length > 80 ? `${text.slice(0, 80)}…` : text);

export const formatPath = (path: KeyPath): string =>
  path
    .map((key) =>
      typeof key === 'number' ? `[${key + 1}]` : `.${/^[\w-]{1,80}$/.test(key) ? key : quote(key)}`,
    )
    .join('')
    .slice(1);

/** The known name that `name` is most likely a misspelling of. */
export function nearest(name: string, known: Iterable<string>): string | undefined {
  if (name.length > 100) return undefined;
  const byLowerCase = new Map([...known].map((each) => [each.toLowerCase(), each]));
  if (byLowerCase.size === 0) return undefined;
  const wanted = name.toLowerCase();
  const best = closest(wanted, [...byLowerCase.keys()]);
  const allowed = wanted.length < 4 ? 1 : Math.max(2, Math.floor(wanted.length / 4));
  if (distance(wanted, best) <= allowed) return byLowerCase.get(best);
  const longer = [...byLowerCase].filter(([each]) => wanted.length > 2 && each.startsWith(wanted));
  return longer.length === 1 ? longer[0]?.[1] : undefined;
}

/** The fix for an unknown name: a suggestion, or else the choices. */
export function suggest(name: string, known: Iterable<string>, otherwise = 'Remove it.'): string {
  const choices = [...known];
  const guess = nearest(name, choices);
  if (guess !== undefined) return `Did you mean ${quote(guess)}?`;
  const isListable = choices.length > 0 && choices.length <= 20;
  return isListable ? `${otherwise} The choices are: ${choices.join(', ')}.` : otherwise;
}
