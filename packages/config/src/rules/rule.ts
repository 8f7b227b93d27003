import { error, formatPath, type KeyPath, type Problem } from '../findings.ts';
import type { Draft } from '../parse.ts';
import type { WayIn } from '../reach.ts';
import type { Refusal } from '../read-source.ts';

export interface Subject extends Draft {
  ways: WayIn[];
  /** Known only for a factory read from disk. */
  refused: Map<string, Refusal>;
}

/** A rule must cope with a definition that breaks the others. */
export type Rule = (subject: Subject) => Iterable<Problem>;

export const entries = <Value>(table: Record<string, Value> | undefined) => Object.entries(table ?? {});

export function* required<Table extends object>(
  table: Table,
  at: KeyPath,
  key: keyof Table & string,
  example: string,
) {
  const value = table[key];
  if (value !== undefined && !(Array.isArray(value) && value.length === 0)) return;
  yield error([...at, key], `${formatPath(at)} has no ${key}.`, `Give it one, as in ${key} = ${example}.`, [
    [...at, key],
  ]);
}

export function* atMostOne<Table extends object>(
  table: Table,
  at: KeyPath,
  first: keyof Table & string,
  second: keyof Table & string,
) {
  if (table[first] === undefined || table[second] === undefined) return;
  yield error([...at, second], `${formatPath(at)} has both ${first} and ${second}.`, 'Remove one of them.');
}

export function* exactlyOne<Table extends object>(
  table: Table,
  at: KeyPath,
  first: keyof Table & string,
  second: keyof Table & string,
) {
  yield* atMostOne(table, at, first, second);
  if (table[first] !== undefined || table[second] !== undefined) return;
  const lacks = [first, second].map((key) => [...at, key]);
  yield error(at, `${formatPath(at)} has neither ${first} nor ${second}.`, 'Add one of them.', lacks);
}
