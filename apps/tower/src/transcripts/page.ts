import { StringDecoder } from 'node:string_decoder';
import type { TranscriptBytes } from './bytes.ts';
import { CAPTURE_LIMITS } from './capture.ts';

export const pageBytes = 256 * 1024;
const newline = 0x0a;

export interface Line {
  /** Where it starts in the transcript, in bytes. */
  offset: number;
  text: string;
  /** The line goes on in the next page: it is very long, or still being written. */
  unfinished?: true;
}

export interface Page {
  lines: Line[];
  /** Where the next page starts. */
  next: number;
}

function split(bytes: Buffer, start: number): Page {
  const lines: Line[] = [];
  let at = 0;
  for (let end = bytes.indexOf(newline); end !== -1; at = end + 1, end = bytes.indexOf(newline, at)) {
    lines.push({ offset: start + at, text: bytes.toString('utf8', at, end) });
  }
  return { lines, next: start + at };
}

/** Whole lines from `start` on, about a page of them. `start` is 0, or a `next` or an `offset` given before. */
export async function readPage(
  transcript: TranscriptBytes,
  start: number,
  { live }: { live: boolean },
): Promise<Page> {
  let bytes = await transcript.read(start, pageBytes);
  if (bytes.length === 0) return { lines: [], next: start };
  const mayBeJson = bytes[0] === 0x7b;
  // A reader needs a JSON line whole.
  if (mayBeJson && !bytes.includes(newline)) bytes = await transcript.read(start, CAPTURE_LIMITS.lineBytes);
  const page = split(bytes, start);
  if (page.lines.length > 0) return page;

  const atEnd = start + bytes.length >= transcript.size;
  if (atEnd && live && mayBeJson) return page;
  const text = new StringDecoder('utf8').write(bytes);
  const line: Line = atEnd && !live ? { offset: start, text } : { offset: start, text, unfinished: true };
  return { lines: [line], next: start + (atEnd && !live ? bytes.length : Buffer.byteLength(text)) };
}

/** At most `length` bytes that end at `end`, from the start of a line if one starts in them. */
export async function bytesBefore(transcript: TranscriptBytes, end: number, length: number) {
  const start = Math.max(0, end - length);
  const bytes = await transcript.read(start, end - start);
  const partial = start === 0 ? 0 : bytes.subarray(0, -1).indexOf(newline) + 1;
  return { start: start + partial, bytes: bytes.subarray(partial), whole: start === 0 || partial > 0 };
}

/** About a page of the lines before `end`, which is the transcript's size or an `offset` given before. */
export async function readPageBefore(
  transcript: TranscriptBytes,
  end: number,
  { live }: { live: boolean },
): Promise<Page> {
  let { start, bytes, whole } = await bytesBefore(transcript, end, pageBytes);
  if (!whole) {
    // One long line, which a reader needs whole.
    const from = Math.max(0, end - CAPTURE_LIMITS.lineBytes - 2);
    const wide = await transcript.read(from, end - from);
    const before = wide.subarray(0, -1).lastIndexOf(newline) + 1;
    [start, bytes] = [from + before, wide.subarray(before)];
  }
  const page = split(bytes, start);
  if (page.next >= end || (live && end === transcript.size)) return page;
  return {
    lines: [...page.lines, { offset: page.next, text: bytes.toString('utf8', page.next - start) }],
    next: end,
  };
}

/** Every line of a transcript that is no longer being written. */
export async function* linesOf(transcript: TranscriptBytes): AsyncGenerator<Line[]> {
  for (let start = 0; start < transcript.size; ) {
    const { lines, next } = await readPage(transcript, start, { live: false });
    if (next <= start) return;
    yield lines;
    start = next;
  }
}
