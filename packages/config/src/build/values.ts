import type * as z from 'zod';
import type { EnvName, Micros } from '../definition.ts';
import type { Fields } from '../schema/values.ts';
import { isTable } from '../toml.ts';
import { toMicros } from '../units.ts';
import { splitWords } from '../words.ts';

/** A table with the schema's defaults in place of the keys that it leaves out. */
export const filled = <Schema extends z.ZodType<object>>(
  schema: Schema,
  table?: z.input<Schema>,
): z.output<Schema> => Object.assign(schema.parse({}), table);

export const list = <Item>(value: Item | Item[] | undefined): Item[] =>
  value === undefined ? [] : Array.isArray(value) ? value : [value];

export const nameList = (value: string | string[] | undefined): string[] => [...new Set(list(value))];

export const words = (value: string | string[] | undefined): string[] | undefined =>
  typeof value === 'string' ? (splitWords(value) ?? [value]) : value;

export const money = (usd: number | undefined): Micros | undefined =>
  usd === undefined ? undefined : toMicros(usd);

export const mapOf = <In, Out>(
  table: Record<string, In> | undefined,
  build: (value: In, name: string) => Out,
) => new Map(Object.entries(table ?? {}).map(([name, value]) => [name, build(value, name)]));

/** A name given twice keeps its first place and its last spelling. */
export function envNames(written: string[]): EnvName[] {
  const all = written.map((name) => ({ name: name.replace(/\?$/, ''), optional: name.endsWith('?') }));
  return [...new Map(all.map((each) => [each.name, each])).values()];
}

/** Nested fields as pairs of a dotted path and a value. */
export const dotted = <Leaf>(fields: Fields<Leaf> = {}, prefix = ''): [string, Leaf][] =>
  Object.entries(fields).flatMap(([key, value]): [string, Leaf][] =>
    isTable(value) ? dotted(value as Fields<Leaf>, `${prefix}${key}.`) : [[prefix + key, value as Leaf]],
  );
