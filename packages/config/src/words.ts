import { parse } from 'shell-quote';

/** A command as it would be typed. Quotes show where each argument ends. */
export const joinWords = (words: string[]): string =>
  words.map((word) => (/^[\p{L}\p{N}_@%+=:,./{}-]+$/u.test(word) ? word : JSON.stringify(word))).join(' ');

/** Splits a command as a shell would, or gives undefined if running it would take a shell. */
export function splitWords(command: string): string[] | undefined {
  const unquoted = command.trim().replace(/'[^']*'|"[^"]*"/g, '');
  if (/[`\n]|\$\{|^\w+=|(^|\s)~/.test(unquoted)) return undefined;
  try {
    const words = parse(command, () => ({ op: '$' })).map((word) =>
      // A question mark is far more often part of a URL than a wildcard.
      typeof word === 'object' && 'pattern' in word && !word.pattern.includes('*') ? word.pattern : word,
    );
    return words.every((word) => typeof word === 'string') ? words : undefined;
  } catch {
    return undefined;
  }
}
