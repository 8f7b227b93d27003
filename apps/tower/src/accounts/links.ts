import type { Db } from '@layover/db';
import { links } from '@layover/db/schema';
import { and, eq, gt } from 'drizzle-orm';
import type { Tower } from '../context.ts';
import type { Transaction } from '../engine/engine.ts';
import { LayoverError } from '../errors.ts';
import { newToken, sha256 } from '../ids.ts';
import { type Actor, audit, type Role } from './actor.ts';
import { hashPassword, storePassword } from './passwords.ts';
import type { SignIn } from './sign-in.ts';
import { admit, countAdmins, getUser, type User } from './users.ts';

type Link = typeof links.$inferSelect;

const dayMs = 86_400_000;
const lifetimesMs = { setup: 7 * dayMs, invite: 7 * dayMs, reset: dayMs };

async function issue(
  { db, publicUrl, now }: Pick<Tower, 'db' | 'publicUrl' | 'now'>,
  link: Omit<Link, 'secretHash' | 'expiresAt'>,
) {
  const secret = newToken('lvk');
  const row = { ...link, secretHash: sha256(secret), expiresAt: now() + lifetimesMs[link.kind] };
  await db.insert(links).values(row).onConflictDoUpdate({ target: links.id, set: row });
  // Browsers send a fragment to no server, so the secret stays out of access logs.
  return { link: `${publicUrl}/${link.kind}#${secret}`, expiresAt: row.expiresAt };
}

/** The last admin cannot be removed, so once the database has shown one, no such link is made or works again. */
export async function issueSetupLink(tower: Tower): Promise<string | undefined> {
  if ((await countAdmins(tower.db)) > 0) return undefined;
  return (await issue(tower, { id: tower.id, kind: 'setup', userId: null, issuerId: null })).link;
}

async function issueFor(
  tower: Tower,
  { tx, turn }: Transaction,
  actor: Actor,
  user: User,
  kind: Link['kind'],
) {
  audit(turn, actor, `user.${kind}`, { subject: user.email, detail: { role: user.role } });
  const link = { id: user.id, kind, userId: user.id, issuerId: actor.user?.id ?? null };
  return { email: user.email, ...(await issue({ ...tower, db: tx }, link)) };
}

export const invite = (tower: Tower, actor: Actor, email: string, role: Role) =>
  tower.engine.transact(async (transaction) =>
    issueFor(tower, transaction, actor, await admit(transaction, email, role), 'invite'),
  );

/** The old password stops working at once, since someone else may know it. So do links made with it. */
export const resetPassword = (tower: Tower, actor: Actor, idOrEmail: string) =>
  tower.engine.transact(async (transaction) => {
    const user = await getUser(transaction.tx, idOrEmail);
    await storePassword(transaction.tx, user, null);
    await transaction.tx.delete(links).where(eq(links.issuerId, user.id));
    return issueFor(tower, transaction, actor, user, user.lastLoginAt === null ? 'invite' : 'reset');
  });

export async function readLink(db: Db, secret: string, now: number) {
  const [link] = await db
    .select()
    .from(links)
    .where(and(eq(links.secretHash, sha256(secret)), gt(links.expiresAt, now)));
  if (!link || (link.kind === 'setup' && (await countAdmins(db)) > 0)) {
    throw new LayoverError(
      'not_found',
      'This link has been used, replaced or has expired. Sign in, or ask an admin for a new one. A Tower with no admin prints a new one when it starts.',
    );
  }
  return { kind: link.kind, user: link.userId === null ? undefined : await getUser(db, link.userId) };
}

interface Acceptance {
  secret: string;
  password: string;
  /** For the first admin. Other links belong to a user already. */
  email?: string;
}

/** Uses a link up, sets the password and signs its user in. */
export async function acceptLink<T>(
  tower: Tower,
  { secret, password, email }: Acceptance,
  signIn: SignIn<T>,
): Promise<T> {
  // A stranger must not be able to make the Tower hash passwords.
  await readLink(tower.db, secret, tower.now());
  const passwordHash = await hashPassword(password);
  return tower.engine.transact(async (transaction) => {
    const { tx, turn } = transaction;
    const link = await readLink(tx, secret, turn.now);
    const user = link.user ?? (email && (await admit(transaction, email, 'admin')));
    if (!user) throw new LayoverError('invalid', 'Give the e-mail address of the first admin.');
    if (link.kind === 'setup') await tx.delete(links).where(eq(links.kind, 'setup'));
    await storePassword(tx, user, passwordHash);
    return signIn(transaction, { ...user, passwordHash }, `${link.kind} link`);
  });
}
