import { isUtf8 } from 'node:buffer';
import { createReadStream } from 'node:fs';
import { LayoverError, messageOf } from '../errors.ts';
import { maxDocumentBytes } from '../memory/text.ts';
import { readUpTo } from './read-text.ts';

const marker = /^<!-- layover (doc_\w+) revision (\d{1,9}) -->[ \t]*\r?\n?/;
const markerBytes = 100;

/** The first line says what was exported, so that an import can keep the notes written since. */
export const markedExport = ({
  id,
  revision,
  text,
}: {
  id: string | null;
  revision: number;
  text: string;
}) => (id === null ? text : `<!-- layover ${id} revision ${revision} -->\n${text}`);

/** Reads a file, or stdin for `-`. `origin` is set if it began as an export. */
export async function readMarkdown(file: string) {
  const stream = file === '-' ? process.stdin : createReadStream(file);
  const bytes = await readUpTo(stream, maxDocumentBytes + markerBytes).catch((error) => {
    throw new LayoverError('invalid', `${file} could not be read: ${messageOf(error)}. Check the path.`);
  });
  if (!bytes) throw new LayoverError('too_large', `${file} is over the limit of 12 MiB. Shorten it.`);
  if (!isUtf8(bytes)) throw new LayoverError('invalid', `${file} is not UTF-8 text. Save it as UTF-8.`);
  const text = new TextDecoder().decode(bytes);
  const [, id, revision] = marker.exec(text) ?? [];
  return { text: text.replace(marker, ''), origin: id ? { id, revision: Number(revision) } : undefined };
}
