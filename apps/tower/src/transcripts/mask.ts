/// <reference lib="es2024.string" />
import { StringDecoder } from 'node:string_decoder';
import { LayoverError } from '../errors.ts';
import { formsOf } from './mask-forms.ts';

const MASK = '[masked]';
const MAX_JSON_DEPTH = 200;

export interface Masker {
  text(text: string): string;
  /** A masked copy of a JSON value, safe to store as jsonb. A number that shows a secret becomes a string. */
  value<T>(json: T): T;
  /** Masks one stream of bytes. It holds back only an ending that may be the start of a secret. */
  stream(): { write(chunk: Uint8Array): string; end(): string };
}

/** Replaces NUL and lone surrogates, which Postgres refuses. */
export const cleanText = (text: string): string => text.toWellFormed().replace(/\0/g, '\uFFFD');

export function createMasker(secrets: string[]): Masker {
  const forms = formsOf(secrets.map(cleanText));

  function text(input: string): string {
    const clean = cleanText(input);
    return maskUpTo(clean, forms, clean.length, 0).masked;
  }

  function value(json: unknown, depth: number): unknown {
    if (typeof json === 'string') return text(json);
    if (typeof json === 'number') return text(String(json)) === String(json) ? json : MASK;
    if (typeof json !== 'object' || json === null || json instanceof Date) return json;
    if (depth === MAX_JSON_DEPTH) {
      throw new LayoverError(
        'too_large',
        `This JSON is nested more than ${MAX_JSON_DEPTH} levels deep. Flatten it, or pass it as text.`,
      );
    }
    if (Array.isArray(json)) return json.map((item) => value(item, depth + 1));
    const entries = new Map<string, unknown>();
    for (const [key, item] of Object.entries(json)) {
      let name = text(key);
      // Two keys may come out alike, and neither value may be lost.
      while (entries.has(name)) name += ` (${entries.size + 1})`;
      entries.set(name, value(item, depth + 1));
    }
    return Object.fromEntries(entries);
  }

  function stream() {
    const decoder = new StringDecoder('utf8');
    let held = '';
    let hidden = 0;
    function take(more: string, isLast: boolean): string {
      const all = held + cleanText(more);
      const limit = isLast ? all.length : startOfUnfinished(all, forms);
      const { masked, hiddenUntil } = maskUpTo(all, forms, limit, hidden);
      held = all.slice(limit);
      hidden = Math.max(0, hiddenUntil - limit);
      return masked;
    }
    return {
      write: (chunk: Uint8Array) => take(decoder.write(chunk as Buffer), false),
      end: () => take(decoder.end(), true),
    };
  }

  return { text, value: <T>(json: T) => value(json, 0) as T, stream };
}

/**
 * Masks `text` up to `limit`, with one mask for each stretch of overlapping secrets. The first `hidden`
 * characters belong to a mask already written. The last stretch may reach past the limit, to `hiddenUntil`.
 */
function maskUpTo(text: string, forms: string[], limit: number, hidden: number) {
  const stretches: [start: number, end: number][] = [];
  for (const form of forms) {
    let last: [number, number] | undefined;
    for (let at = text.indexOf(form); at !== -1 && at < limit; at = text.indexOf(form, at + 1)) {
      if (last && at < last[1]) last[1] = at + form.length;
      else {
        last = [at, at + form.length];
        stretches.push(last);
      }
    }
  }
  let masked = '';
  let hiddenUntil = hidden;
  for (const [start, end] of stretches.sort((a, b) => a[0] - b[0])) {
    if (start >= hiddenUntil) masked += text.slice(hiddenUntil, start) + MASK;
    hiddenUntil = Math.max(hiddenUntil, end);
  }
  return { masked: masked + text.slice(hiddenUntil, limit), hiddenUntil };
}

/** Where the longest ending starts that more text could turn into a secret. */
function startOfUnfinished(text: string, forms: string[]): number {
  let start = text.length;
  for (const form of forms) {
    const first = form.charAt(0);
    let at = text.indexOf(first, text.length - form.length + 1);
    while (at !== -1 && at < start && !form.startsWith(text.slice(at))) at = text.indexOf(first, at + 1);
    if (at !== -1) start = Math.min(start, at);
  }
  return start;
}
