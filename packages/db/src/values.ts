import { parse as parseArray } from 'postgres-array';

function parseBigint(text: string): number | bigint {
  const number = Number(text);
  return Number.isSafeInteger(number) ? number : BigInt(text);
}

/** By type oid, for both databases. Any other type stays text, as `numeric` and `interval` do. */
export const parsers: Record<number, (text: string) => unknown> = {
  16: (text) => text === 't', // boolean
  17: (text) => Buffer.from(text.slice(2), 'hex'), // bytea
  20: parseBigint,
  21: Number, // smallint
  23: Number, // integer
  26: Number, // oid
  114: (text) => JSON.parse(text), // json
  700: Number, // real
  701: Number, // double precision
  1082: String, // date
  1114: String, // timestamp, which names no instant
  1184: (text) => new Date(text), // timestamptz
  3802: (text) => JSON.parse(text), // jsonb
};

export function parserFor({ oid, isArray }: { oid: number; isArray: boolean }): (text: string) => unknown {
  const parse = parsers[oid] ?? String;
  return isArray ? (text) => parseArray(text, parse) : parse;
}

export function toParameter(value: unknown): string | null {
  if (value === null || value === undefined) return null;
  if (typeof value !== 'object') return String(value);
  if (value instanceof Date) return value.toISOString();
  if (value instanceof Uint8Array)
    return `\\x${Buffer.from(value.buffer, value.byteOffset, value.length).toString('hex')}`;
  if (Array.isArray(value)) return `{${value.map(toElement).join(',')}}`;
  return JSON.stringify(value);
}

function toElement(value: unknown): string {
  const text = toParameter(value);
  if (text === null) return 'NULL';
  return Array.isArray(value) ? text : `"${text.replace(/["\\]/g, '\\$&')}"`;
}
