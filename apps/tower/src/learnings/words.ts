import { stemmer } from 'stemmer';

const setOf = (words: string) => new Set(words.split(' '));

const filler = setOf(
  'a an the this that these those it its they them their there here i we you your our my me us is are was were be been being am do does did has have had will would shall should must can could may might to of in on at by for from with as into and or but so then than also always please remember note just really very make sure when whenever if because since while',
);
const negators = setOf('not no never none nothing neither avoid avoids');
const denied = '!';

const clauseEnd =
  /[,;:.!?](?=\s|$)|[()—–]|\s-+\s|\b(?=(?:but|because|since|so|when|whenever|if|unless|without)\b)/i;
/** A name such as `api-gateway`, `src/db.ts` or `C++` is one word. In scripts without spaces, each sign is. */
const word =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]|[\p{L}\p{M}\p{N}]+(?:[-_./][\p{L}\p{M}\p{N}]+)*[+#]*/gu;

/** Spells out what hides a negation, and keeps the A of "service A" from passing for an article. */
const spelledOut = (text: string): string =>
  text
    .replace(/(?<=\p{Ll} )A\b/gu, 'A#')
    .toLowerCase()
    .replace(/\b(?:can['’]?t|cannot|won['’]t|(?:do|does|did|is|are|should|must)nt)\b|n['’]t\b/g, ' not')
    .replace(/['’](?:s|re|ll|ve)\b/g, '')
    .replace(/\b(?:instead of|rather than)\b/g, 'without');

function wordsOfClause(clause: string): string[] {
  const all = clause.match(word) ?? [];
  const negates = (each: string) => negators.has(each) || each === 'without';
  const sign = all.filter(negates).length % 2 === 1 ? denied : '';
  return all
    .filter((each) => !filler.has(each) && !negates(each))
    .map(
      (each) =>
        sign +
        each
          .split(/[-_./]/)
          .map(stemmer)
          .join('-'),
    );
}

/** A text's meaningful words, stemmed. Those of a clause that is negated are marked, and so match no others. */
export const meaningfulWords = (text: string): string[] => [
  ...new Set(spelledOut(text.normalize('NFKC')).split(clauseEnd).flatMap(wordsOfClause)),
];

/** Whether one text contains all of the other's meaningful words. A single word is too little to go by. */
export function isSame(a: string[], b: string[]): boolean {
  const [fewer, more] = a.length <= b.length ? [a, b] : [b, a];
  return (fewer.length > 1 || more.length === 1) && fewer.every((each) => more.includes(each));
}

const rootsOf = (words: string[]) => new Set(words.flatMap((each) => each.replace(denied, '').split('-')));

/** Whether a text may be another one reworded: they share three fifths of the shorter one's words. */
export function resembling(words: string[]): (other: string[]) => boolean {
  const roots = rootsOf(words);
  return (other) => {
    const others = rootsOf(other);
    const shared = [...others].filter((each) => roots.has(each)).length;
    return shared >= Math.max(2, Math.min(roots.size, others.size) * 0.6);
  };
}
