import { links, users } from '@layover/db/schema';
import { eq, getTableColumns, gt } from 'drizzle-orm';
import * as z from 'zod';
import { invite, resetPassword } from '../../accounts/links.ts';
import { allowUser, personOf, removeUser, setRole, type User } from '../../accounts/users.ts';
import { LayoverError } from '../../errors.ts';
import { email, role } from '../account-inputs.ts';
import { label, pageOf, paging } from '../inputs.ts';
import { admin, router } from '../trpc.ts';
import { iso } from '../values.ts';

const newcomer = z.object({ email, role: role.default('viewer') });
/** An id or an e-mail address. */
const byUser = z.object({ user: label });

const userView = (user: User) => ({
  ...personOf(user),
  role: user.role,
  joined: user.lastLoginAt !== null,
  usesOidc: user.oidc !== null,
  createdAt: iso(user.createdAt),
  lastLoginAt: iso(user.lastLoginAt),
});

const linkView = (issued: Awaited<ReturnType<typeof invite>>) => ({
  ...issued,
  expiresAt: iso(issued.expiresAt),
});

export const usersRouter = router({
  /** Oldest first, with those who have yet to join. `linkExpiresAt` is that of an unused invitation or reset. */
  list: admin.input(paging.prefault({})).query(async ({ ctx: { tower }, input: { cursor, limit } }) => {
    const rows = await tower.db
      .select({ ...getTableColumns(users), linkExpiresAt: links.expiresAt })
      .from(users)
      .leftJoin(links, eq(links.id, users.id))
      .where(cursor ? gt(users.id, cursor) : undefined)
      .orderBy(users.id)
      .limit(limit + 1);
    return pageOf(rows, limit, (row) => ({ ...userView(row), linkExpiresAt: iso(row.linkExpiresAt) }));
  }),

  /** Gives a link to pass on. Inviting someone again replaces their link. */
  invite: admin
    .input(newcomer)
    .mutation(async ({ ctx, input }) =>
      linkView(await invite(ctx.tower, ctx.actor, input.email, input.role)),
    ),

  /** Lets someone in by OIDC alone. */
  allow: admin.input(newcomer).mutation(async ({ ctx, input }) => {
    if (!ctx.visit.gate.site.oidc) {
      throw new LayoverError(
        'invalid',
        'This Tower has no OIDC provider. Set LAYOVER_OIDC_ISSUER, or invite them instead.',
      );
    }
    return userView(await allowUser(ctx.tower, ctx.actor, input.email, input.role));
  }),

  /** Ends their password and logins, and gives a link that sets a new one. */
  reset: admin
    .input(byUser)
    .mutation(async ({ ctx, input }) => linkView(await resetPassword(ctx.tower, ctx.actor, input.user))),

  setRole: admin
    .input(byUser.extend({ role }))
    .mutation(async ({ ctx, input }) =>
      userView(await setRole(ctx.tower, ctx.actor, input.user, input.role)),
    ),

  /** Also withdraws an invitation. */
  remove: admin
    .input(byUser)
    .mutation(async ({ ctx, input }) => userView(await removeUser(ctx.tower, ctx.actor, input.user))),
});
