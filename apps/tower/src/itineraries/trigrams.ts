/**
 * Every three characters in a row, in lower case. A title can hold a text only if it has all of the
 * text's trigrams. pg_trgm does the same, but a Tower may not be allowed to install an extension.
 */
export function trigramsOf(text: string): string[] {
  const characters = Array.from(text, (character) => character.toLowerCase());
  return [...new Set(characters.slice(2).map((_, at) => characters.slice(at, at + 3).join('')))];
}
