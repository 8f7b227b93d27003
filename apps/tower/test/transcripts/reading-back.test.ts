import { expect, test } from 'vitest';
import { type Line, readPageBefore } from '../../src/transcripts/page.ts';
import { searchTranscript } from '../../src/transcripts/search.ts';

const texts = Array.from({ length: 3000 }, (_, index) =>
  JSON.stringify({ text: `Zoë said "${index}" ${'é'.repeat(index % 1000 === 999 ? 400_000 : 500)}` }),
);
const bytes = Buffer.from(`${texts.join('\n')}\nunended`);
const transcript = {
  size: bytes.length,
  read: async (start: number, length: number) => bytes.subarray(start, start + length),
};

test('reading backwards gives every line once and whole, long ones too', async () => {
  const lines: Line[] = [];
  for (let end = bytes.length; end > 0; end = lines[0]!.offset)
    lines.unshift(...(await readPageBefore(transcript, end, { live: false })).lines);
  expect(lines.map(({ text }) => text).join('\n') === bytes.toString()).toBe(true);
  expect(lines).toHaveLength(3001);
  expect((await readPageBefore(transcript, bytes.length, { live: true })).next).toBe(
    bytes.indexOf('unended'),
  );
});

test('a search finds the nearest line either way, in any case and through JSON quoting', async () => {
  const offsetOf = (index: number) => bytes.indexOf(texts[index]!);
  const search = (text: string, more = {}) => searchTranscript(transcript, { text, ...more });
  expect(await search('ZOË said "2990"')).toBe(offsetOf(2990));
  expect(await search('said "3"', { backwards: true })).toBe(offsetOf(3));
  expect(await search('said', { from: offsetOf(7) })).toBe(offsetOf(8));
  expect(await search('said', { from: offsetOf(7), backwards: true })).toBe(offsetOf(6));
  expect(await search('.*')).toBeNull();
});
