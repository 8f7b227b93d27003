import type { TranscriptBytes } from './bytes.ts';
import { CAPTURE_LIMITS } from './capture.ts';
import { bytesBefore } from './page.ts';

const blockBytes = CAPTURE_LIMITS.lineBytes;

export interface Search {
  text: string;
  /** The offset of a line, which is itself passed over. Without it, the search begins at the very edge. */
  from?: number;
  backwards?: boolean;
}

/** The text as it is and as JSON spells it, in any case. */
function patternFor(text: string): RegExp {
  const forms = new Set([text, JSON.stringify(text).slice(1, -1)]);
  return new RegExp([...forms].map((form) => form.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')).join('|'), 'i');
}

async function* blocksOf(transcript: TranscriptBytes, { from, backwards }: Search) {
  if (backwards) {
    for (let end = Math.min(from ?? Infinity, transcript.size); end > 0; ) {
      const block = await bytesBefore(transcript, end, blockBytes);
      yield block;
      end = block.start;
    }
    return;
  }
  for (let start = from ?? 0; start < transcript.size; ) {
    const read = await transcript.read(start, blockBytes);
    if (read.length === 0) return;
    const bytes = read.subarray(0, read.lastIndexOf('\n') + 1 || undefined);
    yield { start, bytes };
    start += bytes.length;
  }
}

/** The offset of the nearest line that holds the text, or null. */
export async function searchTranscript(transcript: TranscriptBytes, search: Search): Promise<number | null> {
  const pattern = patternFor(search.text);
  for await (const { start, bytes } of blocksOf(transcript, search)) {
    const text = bytes.toString();
    if (!pattern.test(text)) continue;
    let found: number | null = null;
    let at = 0;
    for (const line of text.split('\n')) {
      if (start + at !== search.from && pattern.test(line)) found = start + at;
      if (found !== null && !search.backwards) break;
      at = bytes.indexOf('\n', at) + 1;
    }
    if (found !== null) return found;
  }
  return null;
}
