import { loginAttempts } from '@layover/db/schema';
import { and, gt, inArray, lte, sql } from 'drizzle-orm';
import type { Tower } from '../context.ts';
import { LayoverError } from '../errors.ts';
import { sha256 } from '../ids.ts';
import { counted } from '../text.ts';

const windowMs = 15 * 60_000;

export interface Visitor {
  address: string;
  /** A cookie from an earlier login. */
  device: string | undefined;
}

/** Shows that a browser has known this password. It opens nothing, and only earns an allowance of its own. */
export const deviceOf = (passwordHash: string): string => sha256(`device ${passwordHash}`);

/**
 * Counts an attempt before it is checked, so that parallel ones cannot pass a limit together. The narrowest
 * limit goes first: one stranger cannot use up the account's, and no number of them can use up a known
 * browser's. The function returned takes the attempt back, once it has proved right.
 */
export async function countAttempt(
  { db, now }: Tower,
  { email, address, device }: Visitor & { email: string },
  passwordHash: string | null | undefined,
): Promise<() => Promise<unknown>> {
  const limits: [key: string, most: number][] =
    passwordHash && device === deviceOf(passwordHash)
      ? [[`device ${email}`, 10]]
      : [
          [`pair ${email} ${address}`, 10],
          [`address ${address}`, 100],
          [`account ${email}`, 50],
        ];
  await db.delete(loginAttempts).where(lte(loginAttempts.until, now()));
  for (const [key, most] of limits) {
    const [row] = await db
      .insert(loginAttempts)
      .values({ keyHash: sha256(key), count: 1, until: now() + windowMs })
      .onConflictDoUpdate({ target: loginAttempts.keyHash, set: { count: sql`${loginAttempts.count} + 1` } })
      .returning();
    if (row && row.count > most) {
      const wait = counted(Math.ceil((row.until - now()) / 60_000), 'minute');
      throw new LayoverError(
        'rate_limited',
        `There have been too many wrong passwords. Try again in ${wait}, or ask an admin for a reset link.`,
      );
    }
  }
  const keyHashes = limits.map(([key]) => sha256(key));
  return () =>
    db
      .update(loginAttempts)
      .set({ count: sql`${loginAttempts.count} - 1` })
      .where(and(inArray(loginAttempts.keyHash, keyHashes), gt(loginAttempts.count, 0)));
}
