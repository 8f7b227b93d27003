import type * as z from 'zod';
import { error, formatPath, type KeyPath, nearest, note, type Problem, quote, suggest } from '../findings.ts';
import { isTable, type Table } from '../toml.ts';
import { type FactoryFile, fileSchema } from './file.ts';
import { branchesOf, describeType, keysOf, schemaAt } from './json-schema.ts';
import { notDuration } from './values.ts';

type Issue = z.core.$ZodIssue;

export interface Conformed {
  /** The file without the values that have the wrong type, so that the rest can still be checked. */
  file: FactoryFile;
  problems: Problem[];
  /** Those of the problems that cost a value. */
  unreadable: Problem[];
  /** The keys that were dropped, or were probably meant by a misspelt one. */
  lost: KeyPath[];
}

const retiredKeys = new Set(['state_dir', 'logbook', 'update', 'layover.state_dir', 'layover.logbook']);

const valueAt = (table: Table, path: KeyPath): unknown =>
  path.reduce<unknown>((value, key) => (value as Table | undefined)?.[key], table);

const isWrongType = ({ code }: Issue) => ['invalid_type', 'invalid_value', 'invalid_union'].includes(code);

/** Replaces a union's issue with those of the one branch that the writer meant. */
function unfold(issue: Issue): Issue[] {
  if (issue.code !== 'invalid_union') return [issue];
  const meant = issue.errors.find(
    (branch) => !branch.some((each) => each.path.length === 0 && isWrongType(each)),
  );
  return meant?.flatMap((each) => unfold({ ...each, path: [...issue.path, ...each.path] })) ?? [issue];
}

function wrongType(path: KeyPath, value: unknown): Problem {
  const node = schemaAt(path);
  const name = formatPath(path);
  const options = branchesOf(node).flatMap((branch) => branch.enum ?? []);
  if (typeof value === 'string' && options.length > 0) {
    return error(path, `${name} cannot be ${quote(value)}.`, suggest(value, options, `Change it.`));
  }
  if (typeof value === 'number' && !Number.isFinite(value)) {
    return error(path, `${name} is not a finite number.`, `Give ${describeType(node)}.`);
  }
  return error(path, `${name} must be ${describeType(node)}.`, typeFix(path, value));
}

function typeFix(path: KeyPath, value: unknown): string {
  const { type, format } = schemaAt(path);
  if (format === 'span') return 'Write it in quotes with a unit: "30s", "15m", "4h" or "2d".';
  if (type === 'array' && path.length === 1) return `Start each one with [[${path[0]}]], in double brackets.`;
  if (type === 'array') return 'Put each item in the list by itself: ["one", "two"].';
  if (type === 'object') return `Write [${formatPath(path)}] with its keys below, or { key = value }.`;
  if (type === 'boolean') return 'Write true or false, without quotes.';
  if (typeof value === 'string' && (type === 'number' || type === 'integer')) {
    return 'Write the number alone, without quotes or signs.';
  }
  return type === 'string' && !isTable(value) ? 'Put one value in quotes.' : 'Change the value.';
}

function unknownKey(table: KeyPath, key: string, lost: KeyPath[]): Problem {
  const path = [...table, key];
  if (retiredKeys.has(path.join('.'))) {
    return note(
      path,
      `${formatPath(path)} has no effect.`,
      'Remove it: Layover keeps its state in its database.',
    );
  }
  const known = keysOf(schemaAt(table));
  const guess = nearest(key, known);
  if (guess) lost.push([...table, guess]);
  const home = ['defaults', 'layover'].find((name) => keysOf(schemaAt([name])).includes(key));
  const fix = home && !guess ? `Move it to [${home}].` : suggest(key, known);
  return error(path, `${formatPath(path)} is not a known key.`, fix);
}

/** Judges a parsed file by the schema, and removes from it what cannot be read. */
export function conform(table: Table): Conformed {
  const result: Conformed = { file: table, problems: [], unreadable: [], lost: [] };
  const dropped: KeyPath[] = [];
  for (const issue of fileSchema.safeParse(table).error?.issues.flatMap(unfold) ?? []) {
    const path = issue.path as KeyPath;
    if (issue.code === 'unrecognized_keys') {
      for (const key of issue.keys) result.problems.push(unknownKey(path, key, result.lost));
    } else if (isWrongType(issue)) {
      const problem = wrongType(path, valueAt(table, path));
      result.problems.push(problem);
      result.unreadable.push(problem);
      // A list goes as a whole, or its other items would move to other lines.
      dropped.push(path.slice(0, path.findLastIndex((key) => typeof key === 'string') + 1));
    } else {
      const [cause, fix = 'Change the value.'] = issue.message.split('|');
      const problem = error(path, `${formatPath(path)} ${cause}`, fix);
      result.problems.push(problem);
      if (cause === notDuration) result.unreadable.push(problem);
    }
  }
  for (const path of dropped) {
    const parent = valueAt(table, path.slice(0, -1));
    if (isTable(parent)) delete parent[String(path.at(-1))];
    result.lost.push(path);
  }
  return result;
}
