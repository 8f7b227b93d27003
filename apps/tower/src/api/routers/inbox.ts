import { inboxKinds } from '@layover/config';
import { inbox, itineraries } from '@layover/db/schema';
import { and, desc, eq, isNotNull, isNull, lt, or } from 'drizzle-orm';
import * as z from 'zod';
import type { InboxItem } from '../../engine/state.ts';
import { LayoverError } from '../../errors.ts';
import { answerItem } from '../../inbox/answer.ts';
import { byId, inFactory, label, longText, pageOf, paging } from '../inputs.ts';
import { operator, router, viewer } from '../trpc.ts';
import { iso } from '../values.ts';

const itemView = ({ key: _, createdAt, lastSeenAt, settledAt, ...item }: InboxItem) => ({
  ...item,
  createdAt: iso(createdAt),
  lastSeenAt: iso(lastSeenAt),
  settledAt: iso(settledAt),
});

export const inboxRouter = router({
  /** Newest first, from every factory unless one is named. `open` counts all that wait. */
  list: viewer
    .input(
      inFactory
        .extend(paging.shape)
        .extend({
          kind: z.enum(inboxKinds).optional(),
          itineraryId: label.optional(),
          settled: z.boolean().default(false),
        })
        .prefault({}),
    )
    .query(async ({ ctx: { tower }, input: { factory, kind, itineraryId, settled, cursor, limit } }) => {
      // A misspelt name must not read as an empty inbox.
      if (factory) await tower.engine.read((world) => world.factory(factory));
      const ofFactory = factory ? or(eq(inbox.factory, factory), isNull(inbox.factory)) : undefined;
      const standing = settled ? isNotNull(inbox.settledAt) : isNull(inbox.settledAt);
      const rows = await tower.db
        .select()
        .from(inbox)
        .where(
          and(
            ofFactory,
            standing,
            kind && eq(inbox.kind, kind),
            itineraryId ? eq(inbox.itineraryId, itineraryId) : undefined,
            cursor ? lt(inbox.id, cursor) : undefined,
          ),
        )
        .orderBy(desc(inbox.id))
        .limit(limit + 1);
      const open = await tower.db.$count(inbox, and(ofFactory, isNull(inbox.settledAt)));
      return { ...pageOf(rows, limit, itemView), open };
    }),

  /** One item, open or settled. */
  show: viewer.input(byId).query(async ({ ctx: { tower }, input }) => {
    const [row] = await tower.db
      .select({ item: inbox, itineraryTitle: itineraries.title })
      .from(inbox)
      .leftJoin(itineraries, eq(itineraries.id, inbox.itineraryId))
      .where(eq(inbox.id, input.id));
    if (!row) throw new LayoverError('not_found', 'The inbox has no such item. It may have been pruned.');
    return { ...itemView(row.item), itineraryTitle: row.itineraryTitle };
  }),

  /** `body` replaces what the flight carries. `acknowledge` accepts what a dangerous version may spend. */
  approve: operator
    .input(byId.extend({ body: longText.optional(), acknowledge: z.boolean().optional() }))
    .mutation(({ ctx, input: { id, ...answer } }) =>
      answerItem(ctx.tower, ctx.actor, id, { verb: 'approve', ...answer }),
    ),

  reject: operator
    .input(byId.extend({ reason: label.optional() }))
    .mutation(({ ctx, input: { id, reason } }) =>
      answerItem(ctx.tower, ctx.actor, id, { verb: 'reject', reason }),
    ),

  reply: operator
    .input(byId.extend({ text: longText }))
    .mutation(({ ctx, input: { id, text } }) =>
      answerItem(ctx.tower, ctx.actor, id, { verb: 'reply', text }),
    ),

  resolve: operator
    .input(byId)
    .mutation(({ ctx, input }) => answerItem(ctx.tower, ctx.actor, input.id, { verb: 'resolve' })),
});
