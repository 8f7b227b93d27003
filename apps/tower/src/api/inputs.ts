import { maxTextBytes } from '@layover/mcp/tools';
import * as z from 'zod';
import { cleanText } from '../transcripts/mask.ts';

/** A name, an id or any other short text. */
export const label = z.string().min(1).max(1000).overwrite(cleanText);

export const longText = z
  .string()
  .overwrite(cleanText)
  .refine((text) => /\S/.test(text), 'It is empty. Say what the agent is to do.')
  .refine(
    (text) => Buffer.byteLength(text) <= maxTextBytes,
    'Too long: the limit is 1 MiB. Put the content in a file and give its path.',
  );

export const byId = z.object({ id: label });

/** `factory` may be left out where the Tower serves only one. */
export const inFactory = z.object({ factory: label.optional() });

/** `version` is an id or the start of a hash. Without it, the active version is meant. */
export const inVersion = inFactory.extend({ version: label.optional() });

/** Text by path. Validation says what is wrong with either. */
export const sourceFiles = z.record(z.string(), z.string());

export const paging = z.object({ cursor: label.nullish(), limit: z.int().min(1).max(500).default(50) });

/** Takes the rows of a query that asked for one more than `limit`. */
export function pageOf<Row extends { id: string }, Item>(
  rows: Row[],
  limit: number,
  view: (row: Row) => Item,
) {
  const shown = rows.slice(0, limit);
  return { items: shown.map(view), nextCursor: rows.length > limit ? (shown.at(-1)?.id ?? null) : null };
}
