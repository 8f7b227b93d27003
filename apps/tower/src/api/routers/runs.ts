import { itineraries, runs } from '@layover/db/schema';
import { tracked } from '@trpc/server';
import { and, desc, eq, lt } from 'drizzle-orm';
import * as z from 'zod';
import { chooseFactory } from '../../factories/choose.ts';
import { retryRun, steerRun } from '../../itineraries/act.ts';
import { loadReports, loadTexts } from '../../itineraries/texts.ts';
import { reportView } from '../../itineraries/view.ts';
import { getRun } from '../../runs/get.ts';
import { runView } from '../../runs/view.ts';
import { openTranscript } from '../../transcripts/bytes.ts';
import { searchTranscript } from '../../transcripts/search.ts';
import { followTranscript, transcriptViewer } from '../../transcripts/view.ts';
import { diffOf, workspacesOf } from '../../workspaces/view.ts';
import { byId, inFactory, label, longText, pageOf, paging } from '../inputs.ts';
import { operator, router, viewer, workViewer } from '../trpc.ts';

const fromOffset = byId.extend({ offset: z.int().min(0).default(0) });

export const runsRouter = router({
  /** One agent's runs, newest first. */
  list: viewer
    .input(inFactory.extend(paging.shape).extend({ agent: label }))
    .query(async ({ ctx: { tower }, input: { factory, agent, cursor, limit } }) => {
      const { name } = await tower.engine.read((world) => chooseFactory(world, factory));
      const rows = await tower.db
        .select()
        .from(runs)
        .where(and(eq(runs.factory, name), eq(runs.agent, agent), cursor ? lt(runs.id, cursor) : undefined))
        .orderBy(desc(runs.id))
        .limit(limit + 1);
      return pageOf(rows, limit, runView);
    }),

  show: workViewer.query(async ({ ctx: { tower }, input }) => {
    const run = await getRun(tower.db, input.id);
    const reports = await loadReports(tower.db, run.itineraryId);
    const workspace = (await workspacesOf(tower.db, run.itineraryId)).get(run.id) ?? null;
    return {
      ...runView(run),
      workspace,
      reports: reports.filter(({ runId }) => runId === run.id).map(reportView),
    };
  }),

  /** What the run was given. Null if its process never started, or has only just. */
  payload: viewer.input(byId).query(async ({ ctx: { tower }, input }) => {
    const { payloadId, itineraryId } = await getRun(tower.db, input.id);
    const [owner] = await tower.db
      .select({ rootId: itineraries.rootId })
      .from(itineraries)
      .where(eq(itineraries.id, itineraryId));
    return {
      payload: owner && payloadId ? (await loadTexts(tower.db, owner.rootId, [payloadId]))(payloadId) : null,
    };
  }),

  diff: workViewer.query(({ ctx, input }) => diffOf(ctx.tower.db, input.id)),

  transcript: workViewer
    .input(fromOffset)
    .query(async ({ ctx, input }) => (await transcriptViewer(ctx.tower, input.id))(input.offset)),

  /** The page that ends at `offset`, or else the last one. */
  transcriptBefore: workViewer
    .input(byId.extend({ offset: z.int().min(0).optional() }))
    .query(async ({ ctx, input }) =>
      (await transcriptViewer(ctx.tower, input.id))(input.offset ?? Infinity, { before: true }),
    ),

  /** The offset of the next line after `from`, or before it, that holds `text` in any case. Null if none does. */
  search: workViewer
    .input(byId.extend({ text: label, from: z.int().min(0).optional(), backwards: z.boolean().optional() }))
    .query(async ({ ctx: { tower }, input }) => {
      const { id } = await getRun(tower.db, input.id);
      return { offset: await searchTranscript(await openTranscript(tower, id), input) };
    }),

  follow: workViewer
    .input(
      fromOffset.extend({
        lastEventId: z
          .string()
          .regex(/^\d{1,15}$/)
          .nullish(),
      }),
    )
    .subscription(async function* ({ ctx: { tower }, input: { id, offset, lastEventId }, signal }) {
      const pages = followTranscript(tower, id, Number(lastEventId ?? offset), signal);
      for await (const page of pages) yield tracked(String(page.next), page);
    }),

  steer: operator
    .input(byId.extend({ text: longText }))
    .mutation(({ ctx, input }) => steerRun(ctx.tower, ctx.actor, input.id, input.text)),

  retry: operator
    .input(byId.extend({ latest: z.boolean().optional() }))
    .mutation(({ ctx, input: { id, latest } }) => retryRun(ctx.tower, ctx.actor, id, { latest })),
});
