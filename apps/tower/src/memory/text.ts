import { timeOf } from '../text.ts';

/** It leaves room for a whole document, as JSON, in one request. */
export const maxDocumentBytes = 12 * 1024 * 1024;
export const payloadChars = 12_000;
/** Agent CLIs refuse a tool's result that is much longer. */
export const toolChars = 48_000;

export interface Entry {
  basedOn: number | null;
  author: string;
  text: string;
  createdAt: number;
}

/** Drops a byte-order mark and turns every line end into LF. */
export const normalized = (text: string): string => text.replace(/^\ufeff/, '').replace(/\r\n?/g, '\n');

/** An entry as it stands in its document. Each ends its last line, so that they can simply be joined. */
export function markdownOf({ basedOn, author, text, createdAt }: Entry): string {
  if (basedOn === null) return `\n### ${timeOf(createdAt)}, ${author}\n\n${text.trimEnd()}\n`;
  return text === '' || text.endsWith('\n') ? text : `${text}\n`;
}

/** The end of a text. It never cuts a character in two. */
export const tailOf = (text: string, length: number): string =>
  text.slice(-length).replace(/^[\udc00-\udfff]/, '');

/** As much of a document as fits, from the start of a line where one is near, saying so if it was cut. */
export function excerptOf({ tail, bytes }: { tail: string; bytes: number }, length: number): string {
  const end = tailOf(tail, length);
  if (Buffer.byteLength(end) === bytes) return end.trim();
  const shown = end.replace(/^.{0,500}\n(?!$)/, '');
  const left = (bytes - Buffer.byteLength(shown)).toLocaleString('en');
  return `(Cut: this is only the most recent part. The first ${left} bytes are left out.)\n\n${shown.trim()}`;
}
