import { createReadStream } from 'node:fs';
import { readFile, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { parseObject } from '../json.ts';

const maxLineBytes = 4 * 1024 * 1024;

/**
 * Follows a growing file of JSON lines. Each call of the result reads what was added, and hands over
 * the whole lines that hold `marker`. The file need not exist yet.
 */
export function tail(path: string, marker: string, onEvent: (event: object) => void): () => Promise<void> {
  let offset = 0;
  let pieces: Buffer[] = [];
  let lineBytes = 0;

  function take(piece: Buffer): void {
    lineBytes += piece.length;
    if (lineBytes > maxLineBytes) pieces = [];
    else pieces.push(piece);
  }

  function endLine(): void {
    const line = Buffer.concat(pieces);
    pieces = [];
    lineBytes = 0;
    const event = line.includes(marker) && parseObject(line.toString());
    if (event) onEvent(event);
  }

  return async () => {
    const size = (await stat(path).catch(() => undefined))?.size ?? 0;
    if (size <= offset) return;
    for await (const chunk of createReadStream(path, {
      start: offset,
      end: size - 1,
    }) as AsyncIterable<Buffer>) {
      offset += chunk.length;
      let start = 0;
      for (let end = chunk.indexOf('\n'); end !== -1; end = chunk.indexOf('\n', start)) {
        take(chunk.subarray(start, end));
        endLine();
        start = end + 1;
      }
      take(chunk.subarray(start));
    }
  };
}

/** A launch notes here where the CLI keeps its usage, so that a reader can find it after a crash. */
export const usageSourceFile = 'usage-source.txt';

export const usageSourceIn = (runDir: string): Promise<string | undefined> =>
  readFile(join(runDir, usageSourceFile), 'utf8').catch(() => undefined);
