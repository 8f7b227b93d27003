import type { Db } from '@layover/db';
import { logins, users } from '@layover/db/schema';
import { and, eq, lt, ne } from 'drizzle-orm';
import type { Adapter, DatabaseSession } from 'lucia';
import { newToken, sha256 } from '../ids.ts';
import type { Actor } from './actor.ts';
import { announceRevocation } from './revocations.ts';
import { personOf, type User } from './users.ts';

// All use of Lucia is in this file. It knows a login only by the hash of its cookie.

declare module 'lucia' {
  interface Register {
    Lucia: Awaited<ReturnType<typeof luciaOn>>;
    DatabaseUserAttributes: User;
  }
}

const toSession = ({ idHash, userId, expiresAt }: typeof logins.$inferSelect): DatabaseSession => ({
  id: idHash,
  userId,
  expiresAt: new Date(expiresAt),
  attributes: {},
});

const adapterFor = (db: Db): Adapter => ({
  async getSessionAndUser(id) {
    const [row] = await db
      .select()
      .from(logins)
      .innerJoin(users, eq(users.id, logins.userId))
      .where(eq(logins.idHash, id));
    return row ? [toSession(row.logins), { id: row.users.id, attributes: row.users }] : [null, null];
  },
  getUserSessions: async (userId) =>
    (await db.select().from(logins).where(eq(logins.userId, userId))).map(toSession),
  async setSession({ id, userId, expiresAt }) {
    await db.insert(logins).values({ idHash: id, userId, expiresAt: expiresAt.getTime() });
  },
  async updateSessionExpiration(id, expiresAt) {
    await db.update(logins).set({ expiresAt: expiresAt.getTime() }).where(eq(logins.idHash, id));
  },
  async deleteSession(id) {
    await db.delete(logins).where(eq(logins.idHash, id));
  },
  async deleteUserSessions(userId) {
    await db.delete(logins).where(eq(logins.userId, userId));
  },
  async deleteExpiredSessions() {
    await db.delete(logins).where(lt(logins.expiresAt, Date.now()));
  },
});

async function luciaOn(db: Db) {
  const { Lucia } = await import('lucia');
  return new Lucia(adapterFor(db), { getUserAttributes: (user: User) => user });
}

/** Gives the cookie's value. A login lasts 30 days, and use in its second half renews it. */
export async function startLogin(tx: Db, userId: string): Promise<string> {
  const lucia = await luciaOn(tx);
  const secret = newToken('lvc');
  await lucia.deleteExpiredSessions();
  await lucia.createSession(userId, {}, { sessionId: sha256(secret) });
  return secret;
}

export async function actorOfLogin(db: Db, secret: string): Promise<Actor | undefined> {
  const { user, session } = await (await luciaOn(db)).validateSession(sha256(secret));
  if (!session) return undefined;
  return {
    name: user.email,
    role: user.role,
    user: personOf(user),
    credential: { kind: 'login', id: session.id, personal: true, expiresAt: session.expiresAt.getTime() },
  };
}

export async function endLogin(tx: Db, id: string): Promise<void> {
  await (await luciaOn(tx)).invalidateSession(id);
}

export async function endLoginsOf(tx: Db, userId: string, exceptId = ''): Promise<void> {
  await tx.delete(logins).where(and(eq(logins.userId, userId), ne(logins.idHash, exceptId)));
  await announceRevocation(tx);
}
