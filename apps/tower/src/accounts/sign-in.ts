import { apiTokens, links, users } from '@layover/db/schema';
import { and, eq } from 'drizzle-orm';
import type { Tower } from '../context.ts';
import type { Transaction } from '../engine/engine.ts';
import { type Actor, audit } from './actor.ts';
import { endLogin, startLogin } from './logins.ts';
import { announceRevocation } from './revocations.ts';
import { createToken } from './tokens.ts';
import { personOf, type User } from './users.ts';

const loginTokenMs = 90 * 86_400_000;

/** What someone is given once they have shown who they are. `by` says how they did. */
export type SignIn<T> = (transaction: Transaction, user: User, by: string) => Promise<T>;

export interface SignedIn {
  user: User;
  /** The login cookie's value. */
  login: string;
}

const record: SignIn<void> = async ({ tx, turn }, user, by) => {
  await tx.update(users).set({ lastLoginAt: turn.now }).where(eq(users.id, user.id));
  await tx.delete(links).where(and(eq(links.userId, user.id), eq(links.kind, 'invite')));
  audit(turn, { name: user.email }, 'login', { subject: user.email, detail: { by } });
};

export const signIn: SignIn<SignedIn> = async (transaction, user, by) => {
  await record(transaction, user, by);
  return { user, login: await startLogin(transaction.tx, user.id) };
};

export const signInForToken =
  (name: string): SignIn<Awaited<ReturnType<typeof createToken>>> =>
  async (transaction, user, by) => {
    await record(transaction, user, by);
    const { email, role } = user;
    const request = { name, role, expiresInMs: loginTokenMs, fromPassword: true };
    return createToken(transaction, { name: email, role, user: personOf(user) }, request);
  };

export async function signOut({ engine }: Tower, { name, credential }: Actor): Promise<void> {
  // A token that was made for a service outlives its holder's logging out.
  if (!credential?.personal) return;
  await engine.transact(async ({ tx, turn }) => {
    if (credential.kind === 'login') await endLogin(tx, credential.id);
    else await tx.delete(apiTokens).where(eq(apiTokens.id, credential.id));
    await announceRevocation(tx);
    audit(turn, { name }, 'logout', { subject: name });
  });
}
