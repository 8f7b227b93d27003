import { createHash } from 'node:crypto';

export function seededRandom(seed: string) {
  let count = 0;
  const next = () => createHash('sha256').update(`${seed} ${count++}`).digest().readUInt32BE() / 2 ** 32;
  const below = (limit: number) => Math.floor(next() * limit);
  return { next, below, pick: <T>(items: T[]): T | undefined => items[below(items.length)] };
}

export type Random = ReturnType<typeof seededRandom>;
