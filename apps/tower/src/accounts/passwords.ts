import type { Db } from '@layover/db';
import { apiTokens, links, users } from '@layover/db/schema';
import { and, eq, ne } from 'drizzle-orm';
import type { Tower } from '../context.ts';
import { LayoverError } from '../errors.ts';
import { type Actor, audit } from './actor.ts';
import { countAttempt, deviceOf, type Visitor } from './attempts.ts';
import { endLoginsOf } from './logins.ts';
import type { SignIn } from './sign-in.ts';
import { findUser, type User } from './users.ts';

/** Keyboards differ in how they compose accents. */
const normal = (password: string): string => password.normalize('NFKC');

/** Argon2id with the library's defaults: 19 MiB, two passes. */
export const hashPassword = async (password: string): Promise<string> =>
  (await import('@node-rs/argon2')).hash(normal(password));

async function matches(passwordHash: string | null | undefined, password: string): Promise<boolean> {
  // Takes as long as a wrong password does, so that the time does not tell who has an account.
  if (!passwordHash) return hashPassword(password).then(() => false);
  return (await import('@node-rs/argon2')).verify(passwordHash, normal(password));
}

/** Ends all that the old password opened, except the login or token named. */
export async function storePassword(
  tx: Db,
  { id }: User,
  passwordHash: string | null,
  keepId = '',
): Promise<void> {
  await tx.update(users).set({ passwordHash }).where(eq(users.id, id));
  await tx.delete(links).where(eq(links.userId, id));
  await tx
    .delete(apiTokens)
    .where(and(eq(apiTokens.userId, id), apiTokens.fromPassword, ne(apiTokens.id, keepId)));
  await endLoginsOf(tx, id, keepId);
}

export interface Attempt extends Visitor {
  email: string;
  password: string;
}

/** Checks a password, within the rate limits, and does `work` in a transaction where it still holds. */
export async function withPassword<T>(tower: Tower, attempt: Attempt, work: SignIn<T>): Promise<T> {
  const wrong = new LayoverError(
    'unauthorized',
    'The e-mail address or the password is wrong. Try again, or ask an admin to reset it.',
  );
  const passwordHash = (await findUser(tower.db, attempt.email))?.passwordHash;
  const forgive = await countAttempt(tower, attempt, passwordHash);
  if (!(await matches(passwordHash, attempt.password))) throw wrong;
  await forgive();
  return tower.engine.transact(async (transaction) => {
    const user = await findUser(transaction.tx, attempt.email);
    if (!user || user.passwordHash !== passwordHash) throw wrong;
    return work(transaction, user, 'password');
  });
}

/** Gives the new value of the device cookie. */
export async function changePassword(
  tower: Tower,
  actor: Actor,
  { current, password, ...visitor }: Visitor & { current: string; password: string },
): Promise<string> {
  if (!actor.user?.hasPassword) {
    throw new LayoverError(
      'invalid',
      'You have no password to change. An admin can give you one with `layover users reset`.',
    );
  }
  const passwordHash = await hashPassword(password);
  await withPassword(
    tower,
    { ...visitor, email: actor.user.email, password: current },
    async ({ tx, turn }, user) => {
      await storePassword(tx, user, passwordHash, actor.credential?.id);
      audit(turn, actor, 'user.password', { subject: user.email });
    },
  ).catch((error) => {
    // Clients take `unauthorized` to mean that the login has ended.
    if (error.code !== 'unauthorized') throw error;
    throw new LayoverError('invalid', 'The current password is wrong. Try again.');
  });
  return deviceOf(passwordHash);
}
