import { apiTokens, users } from '@layover/db/schema';
import { and, desc, eq, getTableColumns, lt } from 'drizzle-orm';
import * as z from 'zod';
import type { Role } from '../../accounts/actor.ts';
import { type ApiToken, createToken, presentRole, revokeToken, visibleTo } from '../../accounts/tokens.ts';
import { role, tokenName } from '../account-inputs.ts';
import { byId, inFactory, label, pageOf, paging } from '../inputs.ts';
import { router, viewer } from '../trpc.ts';
import { iso } from '../values.ts';

const longestLifeSec = 3660 * 86_400;

const tokenView = (token: ApiToken, owner: { email: string; role: Role } | null) => ({
  id: token.id,
  name: token.name,
  /** Null for one made with the local token. */
  owner: owner?.email ?? null,
  role: presentRole(token, owner),
  scope: token.scope,
  createdAt: iso(token.createdAt),
  expiresAt: iso(token.expiresAt),
  lastUsedAt: iso(token.lastUsedAt),
});

export const tokensRouter = router({
  /** Newest first: your own or, for an admin, everyone's. */
  list: viewer
    .input(paging.prefault({}))
    .query(async ({ ctx: { tower, actor }, input: { cursor, limit } }) => {
      const rows = await tower.db
        .select({ ...getTableColumns(apiTokens), owner: { email: users.email, role: users.role } })
        .from(apiTokens)
        .leftJoin(users, eq(users.id, apiTokens.userId))
        .where(and(visibleTo(actor), cursor ? lt(apiTokens.id, cursor) : undefined))
        .orderBy(desc(apiTokens.id))
        .limit(limit + 1);
      return pageOf(rows, limit, (row) => tokenView(row, row.owner));
    }),

  /** `token` is shown this once. The role is `operator` unless you give one, or are a viewer. */
  create: viewer
    .input(
      inFactory.extend({
        name: tokenName,
        role: role.optional(),
        pipeline: label.optional(),
        expiresInSec: z
          .int()
          .min(1)
          .max(longestLifeSec, 'A token expires within ten years, or never.')
          .optional(),
      }),
    )
    .mutation(async ({ ctx: { tower, actor }, input: { expiresInSec, ...input } }) => {
      const request = { ...input, expiresInMs: expiresInSec && expiresInSec * 1000 };
      const { token, secret } = await tower.engine.transact((transaction) =>
        createToken(transaction, actor, request),
      );
      return { ...tokenView(token, actor.user ? { ...actor.user, role: actor.role } : null), token: secret };
    }),

  revoke: viewer.input(byId).mutation(async ({ ctx, input }) => {
    const { id, name } = await revokeToken(ctx.tower, ctx.actor, input.id);
    return { id, name };
  }),
});
