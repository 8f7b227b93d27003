import * as z from 'zod';
import { label, longText } from '../api/inputs.ts';
import type { Work } from '../itineraries/trigger.rules.ts';
import { parseObject } from '../runners/json.ts';
import { clip } from '../text.ts';
import type { Masker } from '../transcripts/mask.ts';
import type { Failure } from './polls.rules.ts';

const mostLines = 10_000;

const name = z.union(
  [label, z.int().transform(String)],
  'It must be a whole number, or text of 1 to 1,000 characters.',
);
// Strict, because a misspelt or null key would start the same paid work on every tick.
const line = z.strictObject({
  body: longText,
  key: name.optional(),
  topic: name.optional(),
  ref: name.optional(),
});

function readLine(text: string): Work | string {
  const fields = parseObject(text);
  if (!fields) return 'It is not a JSON object.';
  const { data, error } = line.safeParse(fields);
  return data ?? error.issues.map(({ path, message }) => [...path, message].join(': ')).join(' ');
}

/** The triggers in a poll's output. A line of rubbish is told of, and costs no good line its place. */
export function readLines(output: string, masker: Masker): { work: Work[]; failure: Failure | null } {
  const lines = output
    .trimStart()
    .split(/\n\s*/, mostLines + 2)
    .filter(Boolean);
  if (lines.length > mostLines)
    return { work: [], failure: { cause: 'printed over 10,000 lines.', output: '' } };
  const read = lines.map(readLine);
  const work = read.flatMap((each) => (typeof each === 'string' ? [] : masker.value(each)));
  const bad = read.findIndex((each) => typeof each === 'string');
  if (bad === -1) return { work, failure: null };
  const shown = [read[bad], lines[bad]].map((text) => clip(masker.text(String(text)), 500));
  const cause =
    'printed a line that is no trigger. Each must be JSON with body, and optionally key, topic and ref.';
  return { work, failure: { cause, output: shown.join('\n') } };
}
