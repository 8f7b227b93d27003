import type { Db } from '@layover/db';
import { links, users } from '@layover/db/schema';
import { and, eq, isNotNull, or } from 'drizzle-orm';
import type { Tower } from '../context.ts';
import type { Transaction } from '../engine/engine.ts';
import { LayoverError } from '../errors.ts';
import { clip } from '../text.ts';
import { type Actor, audit, type Role } from './actor.ts';
import { announceRevocation } from './revocations.ts';

// Accounts change under the engine's lock, which settles races between people and between Towers.

export type User = typeof users.$inferSelect;

export const personOf = ({ id, email, passwordHash }: User) => ({
  id,
  email,
  hasPassword: passwordHash !== null,
});

/** An admin who was only invited does not count, since they may never come. */
export const countAdmins = (db: Db): Promise<number> =>
  db.$count(users, and(eq(users.role, 'admin'), isNotNull(users.lastLoginAt)));

export async function findUser(db: Db, idOrEmail: string): Promise<User | undefined> {
  const [user] = await db
    .select()
    .from(users)
    .where(or(eq(users.id, idOrEmail), eq(users.email, idOrEmail.toLowerCase())));
  return user;
}

export async function getUser(db: Db, idOrEmail: string): Promise<User> {
  const user = await findUser(db, idOrEmail);
  if (user) return user;
  throw new LayoverError(
    'not_found',
    `There is no user "${clip(idOrEmail, 80)}". \`layover users\` lists them.`,
  );
}

/** Adds someone who has yet to sign in, or renews their entry. */
export async function admit({ tx, turn }: Transaction, email: string, role: Role): Promise<User> {
  const known = await findUser(tx, email);
  if (known?.lastLoginAt) {
    throw new LayoverError(
      'conflict',
      `${email} already has an account. Use \`layover users role\` or \`layover users reset\`.`,
    );
  }
  const fresh = {
    id: turn.id('usr'),
    email,
    passwordHash: null,
    oidc: null,
    createdAt: turn.now,
    lastLoginAt: null,
  };
  const user = { ...(known ?? fresh), role };
  await tx.insert(users).values(user).onConflictDoUpdate({ target: users.id, set: { role } });
  await tx.delete(links).where(eq(links.userId, user.id));
  return user;
}

/** Lets someone sign in through the OIDC provider, and gives them no way to set a password. */
export const allowUser = ({ engine }: Tower, actor: Actor, email: string, role: Role): Promise<User> =>
  engine.transact(async (transaction) => {
    const user = await admit(transaction, email, role);
    audit(transaction.turn, actor, 'user.allow', { subject: email, detail: { role } });
    return user;
  });

async function checkNotLastAdmin(tx: Db, user: User): Promise<void> {
  if (user.role !== 'admin' || user.lastLoginAt === null || (await countAdmins(tx)) > 1) return;
  throw new LayoverError('conflict', `${user.email} is the last admin. Make someone else an admin first.`);
}

export const setRole = ({ engine }: Tower, actor: Actor, idOrEmail: string, role: Role): Promise<User> =>
  engine.transact(async ({ tx, turn }) => {
    const user = await getUser(tx, idOrEmail);
    if (role !== 'admin') {
      await checkNotLastAdmin(tx, user);
      await tx.delete(links).where(eq(links.issuerId, user.id));
    }
    await tx.update(users).set({ role }).where(eq(users.id, user.id));
    audit(turn, actor, 'user.role', { subject: user.email, detail: { from: user.role, to: role } });
    return { ...user, role };
  });

/** Their logins, tokens and links go with them. */
export const removeUser = ({ engine }: Tower, actor: Actor, idOrEmail: string): Promise<User> =>
  engine.transact(async ({ tx, turn }) => {
    const user = await getUser(tx, idOrEmail);
    await checkNotLastAdmin(tx, user);
    await tx.delete(users).where(eq(users.id, user.id));
    await announceRevocation(tx);
    audit(turn, actor, 'user.remove', { subject: user.email });
    return user;
  });
