import { styleText } from 'node:util';

type Style = Parameters<typeof styleText>[0];

/** Text that is safe for a terminal: controls other than tab and newline are shown, not obeyed. */
export const plain = (text: string): string =>
  text.replaceAll('\r\n', '\n').replace(/(?![\t\n])[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, escapeCharacter);

/** Likewise, for a table cell or any other place that holds one line. */
export const oneLine = (text: string): string => plain(text).replace(/\s+/g, ' ').trim();

const escapeCharacter = (character: string): string =>
  `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;

/** Makes text plain, and colours it if the stream is a terminal that wants colour. */
export const paint = (style: Style, text: string, stream: NodeJS.WriteStream = process.stdout): string =>
  stream.isTTY && stream.hasColors() ? styleText(style, plain(text), { validateStream: false }) : plain(text);

/** Prints a line as it is. Text from users or agents must first pass through `plain`, `oneLine` or `paint`. */
export function print(line = ''): void {
  process.stdout.write(`${line}\n`);
}

/** JSON leaves these controls raw, and a terminal would obey them. */
export const toJson = (value: unknown, indent?: number): string =>
  JSON.stringify(value, null, indent).replace(/[\u007f-\u009f\u202a-\u202e\u2066-\u2069]/g, escapeCharacter);

export function printJson(value: unknown): void {
  print(toJson(value, 2));
}

/** A value for `--json`, and otherwise a sentence. */
export const printResult = ({ json }: { json?: boolean }, value: unknown, sentence: string): void =>
  json ? printJson(value) : print(oneLine(sentence));

/** Progress and asides, which stay out of what a script reads. */
export function printNote(line: string): void {
  process.stderr.write(`${line}\n`);
}

export function printError(message: string): void {
  process.stderr.write(`${paint('red', 'error:', process.stderr)} ${plain(message)}\n`);
}

export function printWarning(message: string): void {
  printNote(`${paint('yellow', 'warning:', process.stderr)} ${plain(message)}`);
}
