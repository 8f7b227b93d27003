import type { Db } from '@layover/db';
import { triggerKeys } from '@layover/db/schema';
import { and, eq } from 'drizzle-orm';
import { sha256 } from '../ids.ts';

export interface Key {
  factory: string;
  /** The pipeline, or with none the entry agent. */
  pipeline: string | null;
  entry: string;
  key: string;
}

const rowOf = ({ factory, pipeline, entry, key }: Key) => ({
  factory,
  way: pipeline ?? `@${entry}`,
  keyHash: sha256(key),
});

/** The itinerary that a key has started before, if any. Coming again keeps the key from being forgotten. */
export async function recallKey(tx: Db, key: Key, now: number): Promise<string | undefined> {
  const { factory, way, keyHash } = rowOf(key);
  const [seen] = await tx
    .update(triggerKeys)
    .set({ seenAt: now })
    .where(and(eq(triggerKeys.factory, factory), eq(triggerKeys.way, way), eq(triggerKeys.keyHash, keyHash)))
    .returning({ itineraryId: triggerKeys.itineraryId });
  return seen?.itineraryId;
}

export async function rememberKey(tx: Db, key: Key, itineraryId: string, now: number): Promise<void> {
  await tx.insert(triggerKeys).values({ ...rowOf(key), itineraryId, seenAt: now });
}
