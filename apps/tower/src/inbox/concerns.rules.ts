import type { Concern } from '../engine/state.ts';
import type { Turn } from '../engine/turn.ts';

/**
 * Raises the concerns that are new and settles those that have gone. Returns the keys to remember.
 * One that a person has dismissed stays among them, and so is not raised again while its cause lasts.
 */
export function syncConcerns(turn: Turn, raised: string[], concerns: Concern[]): string[] {
  const before = new Set(raised);
  const keys = new Set(concerns.map(({ key }) => key));
  for (const key of before) if (!keys.has(key)) turn.records.inbox.push({ settle: key });
  for (const concern of concerns) if (!before.has(concern.key)) turn.records.inbox.push({ raise: concern });
  return [...keys];
}
