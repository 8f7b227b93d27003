/** The start of a text, with an ellipsis if there is more. It never cuts a character in two. */
export function clip(text: string, length: number): string {
  if (text.length <= length) return text;
  return `${text.slice(0, length - 1).replace(/[\ud800-\udbff]$/, '')}…`;
}

export const firstLine = (text: string): string => clip(/\S.*/.exec(text)?.[0].trimEnd() ?? '', 200);

export function listed(names: Iterable<string>): string {
  const all = [...new Set(names)];
  const last = all.pop() ?? 'nobody';
  return all.length > 0 ? `${all.join(', ')} and ${last}` : last;
}

export const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`;

export const timeOf = (ms: number): string => new Date(ms).toISOString().replace(/\.\d+Z$/, 'Z');

/** How a version is named to people. */
export const shortHash = ({ hash }: { hash: string }): string => hash.slice(0, 12);
