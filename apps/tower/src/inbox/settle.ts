import { inbox } from '@layover/db/schema';
import { and, eq, isNull } from 'drizzle-orm';
import type { Actor } from '../accounts/actor.ts';
import type { Transaction } from '../engine/engine.ts';

/** Settles an open item, if there is one, in the name of the person who has dealt with its cause. */
export async function settleAs({ tx, turn }: Transaction, actor: Actor, key: string): Promise<void> {
  await tx
    .update(inbox)
    .set({ settledAt: turn.now, settledBy: actor.name })
    .where(and(eq(inbox.key, key), isNull(inbox.settledAt)));
}
