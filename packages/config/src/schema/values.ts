import * as z from 'zod';
import { parseDuration } from '../units.ts';
import { splitWords } from '../words.ts';

// The message of a check is "cause|fix", and its cause continues a sentence that begins with the key.

export const text = z.string().regex(/\S/, 'is empty.|Give it a value, or remove it.');
export const setting = z.union([text, z.number()]);

const oneOrMany = <Item extends z.ZodType>(item: Item) => z.union([item, z.array(item)]);
export const names = oneOrMany(text);
export const args = oneOrMany(z.string());
export const choices = <const Values extends readonly string[]>(values: Values) => oneOrMany(z.enum(values));

const notVariable = "is not the name of an environment variable.|Give the variable's name, not its value.";
export const variable = z.string().regex(/^[A-Za-z_]\w*$/, notVariable);
export const variables = oneOrMany(z.string().regex(/^[A-Za-z_]\w*\??$/, notVariable));

export const commandList = z
  .array(z.string())
  .refine(([program]) => program?.trim(), 'names no program.|Give the program first, then its arguments.');
export const command = z.union([
  text.refine(
    splitWords,
    'needs a shell, and none is used.|Put it in a script, or write ["sh", "-c", "the command"].',
  ),
  commandList,
]);

const negative = 'is negative.|Give 0 or more.';
const startsNothing = 'is too small: nothing could start.|Raise it, or remove it to use the default.';

export const count = z.int().min(0, negative).max(1e6, 'is over the limit of 1,000,000.|Lower it.');
export const limit = z.int().min(1, startsNothing).max(1e6, 'is over the limit of 1,000,000.|Lower it.');
export const amount = z.number().min(0, negative).max(1e9, 'is over the limit of $1,000,000,000.|Lower it.');
export const budget = amount.refine((usd) => usd < 0 || usd >= 1e-6, startsNothing);

export const notDuration = 'is not a duration.';

const unitMs = { sec: 1000, hours: 3_600_000, days: 86_400_000 } as const;
const tenYearsMs = 3650 * unitMs.days;
type Unit = keyof typeof unitMs;

/** A duration's two keys, such as `timeout` and `timeout_sec`. */
export function duration<Key extends string, In extends Unit>(
  key: Key,
  unit: In,
  description: string,
  { fallback, mayBeZero = false }: { fallback?: string; mayBeZero?: boolean } = {},
) {
  const fits = (ms: number) => ms >= (mayBeZero ? 0 : 1) && ms <= tenYearsMs;
  const range = `is out of range.|Give ${mayBeZero ? '0 or more' : 'more than 0'}, and at most ten years.`;
  const written = z
    .string()
    .refine(
      (value) => parseDuration(value) !== undefined,
      `${notDuration}|Write a number and one unit: "30s", "15m", "4h" or "2d".`,
    )
    .refine((value) => fits(parseDuration(value) ?? 1), range);
  const numeric = z.number().refine((value) => fits(value * unitMs[unit]), range);
  return {
    [key]: (fallback ? written.default(fallback) : written.optional()).meta({ description, format: 'span' }),
    [`${key}_${unit}`]: numeric.optional().meta({ description: `\`${key}\` as a number.`, spells: key }),
  } as Record<Key, z.ZodOptional<z.ZodString>> & Record<`${Key}_${In}`, z.ZodOptional<z.ZodNumber>>;
}

/** Reads a duration from either of its keys. */
export function durationOf<Table extends object>(
  table: Table,
  key: keyof Table & string,
): number | undefined {
  const values = table as Record<string, unknown>;
  for (const [unit, ms] of Object.entries(unitMs)) {
    const value = values[`${key}_${unit}`];
    if (typeof value === 'number') return Math.round(value * ms);
  }
  const written = values[key];
  return typeof written === 'string' ? parseDuration(written) : undefined;
}

export type Scalar = string | number | boolean;
export const scalar = z.union([z.string(), z.number(), z.boolean()]);

/** TOML reads `label.name = "bug"` as nested tables, so fields nest. */
export interface Fields<Leaf> {
  [key: string]: Leaf | Fields<Leaf>;
}
export const fields: z.ZodType<Fields<Scalar>, Fields<Scalar>> = z.record(
  z.string(),
  z.lazy(() => z.union([...scalar.options, fields])),
);
export const fieldChoices: z.ZodType<Fields<Scalar | Scalar[]>, Fields<Scalar | Scalar[]>> = z.record(
  z.string(),
  z.lazy(() => z.union([...scalar.options, z.array(scalar), fieldChoices])),
);

export const named = <Value extends z.ZodType>(value: Value, description: string) =>
  z.record(z.string(), value).optional().describe(description);

/** A key that has no default. */
export const key = <Value extends z.ZodType>(value: Value, description: string) =>
  value.optional().describe(description);
