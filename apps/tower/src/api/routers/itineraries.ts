import { toMicros } from '@layover/config';
import { flights, itineraries, itineraryStates } from '@layover/db/schema';
import { and, eq, lt } from 'drizzle-orm';
import * as z from 'zod';
import { narrowed } from '../../accounts/scope.ts';
import { chooseFactory } from '../../factories/choose.ts';
import { cancel, extendRails } from '../../itineraries/act.ts';
import { familyOf } from '../../itineraries/family.ts';
import { itineraryIdOf, notFound } from '../../itineraries/find.ts';
import { newestItineraries } from '../../itineraries/search.ts';
import { loadTexts } from '../../itineraries/texts.ts';
import { triggerWork } from '../../itineraries/trigger.ts';
import { showItinerary, summaryView } from '../../itineraries/view.ts';
import { byId, inFactory, label, longText, pageOf, paging } from '../inputs.ts';
import { commits } from '../live.ts';
import { admin, operator, router, scopedOperator, scopedViewer, viewer, workViewer } from '../trpc.ts';

const grant = z.int().min(1).max(1_000_000).optional();

export const itinerariesRouter = router({
  trigger: scopedOperator
    .input(
      inFactory.extend({
        name: label,
        body: longText,
        flags: z.record(label, z.boolean()).optional(),
        key: label.optional(),
        topic: label.optional(),
        ref: label.optional(),
      }),
    )
    .mutation(({ ctx, input }) =>
      triggerWork(ctx.tower, {
        ...input,
        ...narrowed(ctx.actor, { factory: input.factory, pipeline: input.name }),
        origin: 'trigger',
        by: ctx.actor.name,
        limited: ctx.actor.scope !== undefined,
      }),
    ),

  /** Newest first. `search` looks in titles, and finds an id. */
  list: scopedViewer
    .input(
      inFactory
        .extend(paging.shape)
        .extend({
          state: z.enum(itineraryStates).optional(),
          pipeline: label.optional(),
          rootId: label.optional(),
          search: label.optional(),
        })
        .prefault({}),
    )
    .query(async ({ ctx: { tower, actor }, input: { state, rootId, search, cursor, limit, ...asked } }) => {
      const { factory, pipeline } = narrowed(actor, asked);
      const { name } = await tower.engine.read((world) => chooseFactory(world, factory));
      const filter = and(
        eq(itineraries.factory, name),
        state && eq(itineraries.state, state),
        pipeline ? eq(itineraries.pipeline, pipeline) : undefined,
        rootId ? eq(itineraries.rootId, rootId) : undefined,
        cursor ? lt(itineraries.id, cursor) : undefined,
      );
      const rows = await newestItineraries(tower.db, filter, limit + 1, search);
      return pageOf(rows, limit, summaryView);
    }),

  show: workViewer.query(({ ctx, input }) => showItinerary(ctx.tower, input.id)),

  /** The itineraries that share its original trigger, oldest first, with their count and total cost. */
  family: viewer.input(byId.extend(paging.shape)).query(({ ctx, input }) => familyOf(ctx.tower.db, input)),

  /** The whole itinerary, now and after each change, so that a dropped connection loses nothing. */
  watch: workViewer.subscription(async function* ({ ctx: { tower }, input, signal }) {
    const id = await itineraryIdOf(tower.db, input.id);
    for await (const _ of commits(tower, signal, (commit) => commit.itineraries.includes(id))) {
      yield await showItinerary(tower, id);
    }
  }),

  /** A flight's whole body, and what was sent if a person has edited it. */
  flightBody: workViewer.query(async ({ ctx: { tower }, input }) => {
    const [flight] = await tower.db
      .select({ rootId: itineraries.rootId, bodyId: flights.bodyId, sentBodyId: flights.sentBodyId })
      .from(flights)
      .innerJoin(itineraries, eq(itineraries.id, flights.itineraryId))
      .where(eq(flights.id, input.id));
    if (!flight) throw notFound('flight', input.id);
    const { rootId, bodyId, sentBodyId } = flight;
    const textOf = await loadTexts(tower.db, rootId, [bodyId, sentBodyId]);
    return { body: textOf(bodyId), original: bodyId === sentBodyId ? null : textOf(sentBodyId) };
  }),

  /** Takes the id of an itinerary, a run, a flight or a Layover. */
  cancel: operator.input(byId).mutation(({ ctx, input }) => cancel(ctx.tower, ctx.actor, input.id)),

  extend: admin
    .input(
      byId.extend({
        hops: grant,
        runs: grant,
        spawns: grant,
        fuelUsd: z.number().positive().max(1_000_000).optional(),
      }),
    )
    .mutation(({ ctx, input: { id, fuelUsd, ...counts } }) =>
      extendRails(ctx.tower, ctx.actor, id, { ...counts, fuel: fuelUsd && toMicros(fuelUsd) }),
    ),
});
