import { links, users } from '@layover/db/schema';
import { and, eq } from 'drizzle-orm';
import type { Transaction } from '../engine/engine.ts';
import { audit } from './actor.ts';
import { startLogin } from './logins.ts';
import type { User } from './users.ts';

export interface SignedIn {
  user: User;
  /** The login cookie's value. */
  login: string;
}

export async function signIn({ tx, turn }: Transaction, user: User, by: string): Promise<SignedIn> {
  await tx.update(users).set({ lastLoginAt: turn.now }).where(eq(users.id, user.id));
  await tx.delete(links).where(and(eq(links.userId, user.id), eq(links.kind, 'invite')));
  audit(turn, { name: user.email }, 'login', { subject: user.email, detail: { by } });
  return { user, login: await startLogin(tx, user.id) };
}
