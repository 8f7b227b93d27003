import type { Micros } from './definition.ts';

export const toMicros = (usd: number): Micros => Math.round(usd * 1e6);
export const toUsd = (micros: Micros): number => micros / 1e6;

/** Cents, or four places for an amount that cents would mostly round away. */
export function formatMoney(micros: Micros): string {
  const places = micros > 0 && micros < 100_000 && micros % 10_000 !== 0 ? 4 : 2;
  const [whole = '', fraction] = toUsd(micros).toFixed(places).split('.');
  return `$${whole.replace(/\B(?=(\d{3})+$)/g, ',')}.${fraction}`;
}

const unitMs = { d: 86_400_000, h: 3_600_000, m: 60_000, s: 1000 } as const;

/** Milliseconds in a duration such as `"15m"`, or undefined if it is not one. */
export function parseDuration(text: string): number | undefined {
  const [, amount, unit] = /^(\d+(?:\.\d+)?) ?([dhms])$/.exec(text.trim()) ?? [];
  return amount ? Math.round(Number(amount) * unitMs[unit as keyof typeof unitMs]) : undefined;
}

/** The two largest units, such as `1h 30m`. */
export function formatDuration(ms: number): string {
  if (ms < 10_000) return `${Math.round(ms / 100) / 10}s`;
  let rest = Math.round(ms / 1000) * 1000;
  const parts = Object.entries(unitMs).map(([unit, size]) => {
    const count = Math.floor(rest / size);
    rest -= count * size;
    return count > 0 ? `${count}${unit}` : '';
  });
  const first = parts.findIndex(Boolean);
  return parts
    .slice(first, first + 2)
    .join(' ')
    .trim();
}
