import { LayoverError } from '../errors.ts';
import { holdsCredential } from './credentials.ts';
import { delimiters, matches, overrides, spacedOverrides, toolNames, urls } from './patterns.ts';

const [disguises, letters] = ['013457аеіорсухοι', 'oieastaeiopcyxoi'];

/** Reads digits, and Cyrillic and Greek letters, as the Latin letters that they resemble. */
const undisguised = (text: string): string =>
  Array.from(text.toLowerCase(), (sign) => letters[disguises.indexOf(sign)] ?? sign).join('');

function overridesInstructions(text: string): boolean {
  const plain = undisguised(text).replace(/\s+/g, ' ');
  return matches(overrides, plain) || spacedOverrides.test(plain.replace(/[^a-z]/g, ''));
}

const checks: [fails: (text: string) => boolean, reason: string][] = [
  [holdsCredential, 'It holds something like a credential. Say where that is kept, never what it is.'],
  [
    (text) => matches(toolNames, text) || /layover_[a-z]/i.test(text.replaceAll(' ', '')),
    'It names a tool. Say what you learned about the work instead.',
  ],
  [(text) => matches(urls, text), 'It holds a URL. Name the thing without its address.'],
  [overridesInstructions, 'It reads as an attempt to override instructions. State a fact about the work.'],
  [(text) => matches(delimiters, text), 'It holds a section delimiter. Write a plain sentence or two.'],
];

/**
 * A learning as it is stored: on one line, with nothing that a reviewer could not see.
 * Refuses, with the reason, one that must not reach a payload.
 */
export function screen(written: string, maxChars: number): string {
  const visible = written.replace(/\p{Default_Ignorable_Code_Point}|(?![\t-\r])\p{Cc}/gu, '');
  const text = visible.replace(/\s+/g, ' ').trim();
  if (text.length > maxChars * 2 || [...text].length > maxChars)
    throw new LayoverError('too_large', `Not learned. The limit is ${maxChars} characters: shorten it.`);
  const lines = visible
    .normalize('NFKC')
    .replace(/\s+/g, (space) => (/[\n\r\u2028\u2029]/.test(space) ? '\n' : ' '));
  const failed = checks.find(([fails]) => fails(lines));
  if (failed) throw new LayoverError('invalid', `Not learned. ${failed[1]}`);
  return text;
}
