import { createReadStream } from 'node:fs';
import { pipeline } from 'node:stream';
import { createGunzip } from 'node:zlib';
import type { Batch, Heading } from '@layover/db/backup';
import { LayoverError, messageOf } from '../errors.ts';

export const format = 'layover-backup-1';
const batchBytes = 1024 * 1024;
const longestLineBytes = 256 * 1024 * 1024;
const newline = 10;

/** A backup is gzipped lines of JSON: this, then headings each followed by rows, then `{ "end": true }`. */
export interface Header {
  format: string;
  release: string;
  migrations: number[];
  takenAt: string;
}

async function* linesIn(file: string): AsyncGenerator<string> {
  let parts: Buffer[] = [];
  let size = 0;
  for await (const chunk of pipeline(
    createReadStream(file),
    createGunzip(),
    () => {},
  ) as AsyncIterable<Buffer>) {
    let start = 0;
    for (let end = chunk.indexOf(newline); end !== -1; end = chunk.indexOf(newline, start)) {
      yield Buffer.concat([...parts, chunk.subarray(start, end)]).toString();
      [parts, size, start] = [[], 0, end + 1];
    }
    parts.push(chunk.subarray(start));
    size += chunk.length - start;
    if (size > longestLineBytes) throw new Error('a line has no end');
  }
}

export async function readHeader(file: string): Promise<Header> {
  let header: Partial<Header> | undefined;
  try {
    for await (const line of linesIn(file)) {
      header = JSON.parse(line);
      break;
    }
  } catch (error) {
    if (error instanceof Error && 'syscall' in error)
      throw new LayoverError('not_found', `${file} cannot be read (${messageOf(error)}). Check its path.`);
  }
  if (header?.format === format && Array.isArray(header.migrations)) return header as Header;
  throw new LayoverError(
    'invalid',
    String(header?.format).startsWith('layover-backup-')
      ? `${file} was made by Layover ${header?.release}. Restore it with that release, or a later one.`
      : `${file} is not a backup, or its start is damaged. Give a file that \`layover backup\` wrote.`,
  );
}

/** It ends only if the file is whole: gzip's checksum covers every byte, and the last line says that it is the last. */
export async function* readBatches(file: string): AsyncGenerator<Batch> {
  let mark: Partial<Heading & { end: true }> = {};
  let lines: string[] = [];
  let size = 0;
  try {
    for await (const line of linesIn(file)) {
      const isRow = line.startsWith('[');
      if (lines.length > 0 && (!isRow || size > batchBytes)) {
        yield { ...(mark as Heading), lines };
        [lines, size] = [[], 0];
      }
      if (isRow) lines.push(line);
      else mark = JSON.parse(line);
      size += line.length;
    }
    if (!mark.end) throw new Error('its end is missing');
  } catch (error) {
    const cause = error instanceof SyntaxError ? 'a line is garbled' : messageOf(error);
    throw new LayoverError(
      'invalid',
      `${file} is damaged or cut short (${cause}). Use another copy, or take a new backup.`,
    );
  }
}

/** Reads a backup through, and says what it holds. */
export async function verify(file: string) {
  const { release, takenAt, migrations } = await readHeader(file);
  const rows: Record<string, number> = {};
  for await (const { table, lines } of readBatches(file)) rows[table] = (rows[table] ?? 0) + lines.length;
  return { release, takenAt, migrations, rows };
}
