import type { FieldMatch } from '@layover/config';

const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null;

/** The JSON object in a line, if it is one. */
export function parseObject(line: string): object | undefined {
  // A failed parse is slow, and a run can print millions of plain lines.
  if (!line.trimStart().startsWith('{') || !line.trimEnd().endsWith('}')) return undefined;
  try {
    return JSON.parse(line);
  } catch {
    return undefined;
  }
}

/** The value at a dotted path. A CLI's output can have any shape, so none of these accessors throws. */
export function at(value: unknown, path: string): unknown {
  let found = value;
  for (const key of path.split('.')) {
    found = isObject(found) && Object.hasOwn(found, key) ? found[key] : undefined;
  }
  return found;
}

export function textAt(value: unknown, path: string): string {
  const found = at(value, path);
  return typeof found === 'string' ? found : '';
}

export function numberAt(value: unknown, path: string): number | undefined {
  const found = at(value, path);
  return typeof found === 'number' ? found : undefined;
}

/** A count of tokens. Whatever cannot be one is 0. */
export function countAt(value: unknown, path: string): number {
  const found = at(value, path);
  const count = typeof found === 'string' || typeof found === 'number' ? Math.round(Number(found)) : 0;
  return Number.isSafeInteger(count) && count > 0 ? count : 0;
}

export function listAt(value: unknown, path: string): unknown[] {
  const found = at(value, path);
  return Array.isArray(found) ? found : [];
}

export function entriesAt(value: unknown, path: string): [string, unknown][] {
  const found = at(value, path);
  return isObject(found) ? Object.entries(found) : [];
}

/** A value as people read it: text as it is, anything else as JSON. */
export function shownAt(value: unknown, path: string): string {
  const found = at(value, path) ?? '';
  try {
    return typeof found === 'string' ? found : JSON.stringify(found);
  } catch {
    return '(nested too deeply to show)';
  }
}

export const matches = (value: unknown, fields: FieldMatch): boolean =>
  Object.entries(fields).every(([path, wanted]) => at(value, path) === wanted);
