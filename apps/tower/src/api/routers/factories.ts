import { scheduleTicks } from '@layover/db/schema';
import { and, desc, eq, lt } from 'drizzle-orm';
import * as z from 'zod';
import { audit } from '../../accounts/actor.ts';
import { chooseFactory } from '../../factories/choose.ts';
import { foresee } from '../../factories/foresee.ts';
import { statusOf } from '../../factories/status.ts';
import { costGroupings, costReport } from '../../money/costs.ts';
import { switchPipeline } from '../../time/schedules.rules.ts';
import { unknownName } from '../../unknown-name.ts';
import { activeVersion } from '../../versions/find.ts';
import { pushChecked } from '../../versions/push.ts';
import { receive } from '../../versions/receive.ts';
import { inFactory, label, longText, pageOf, paging, sourceFiles } from '../inputs.ts';
import { operator, router, scopedViewer, viewer } from '../trpc.ts';
import { iso } from '../values.ts';

const source = z.object({
  dir: z
    .string()
    .min(1)
    .max(4096)
    .regex(/^[^\0\p{Surrogate}]*$/u, 'This is no path. Give the folder of the file.'),
  main: label,
  files: sourceFiles,
});

export const factoriesRouter = router({
  list: scopedViewer.query(({ ctx }) =>
    ctx.tower.engine.read((world) => ({
      items: [...world.factories.values()]
        .filter(({ name }) => name === (ctx.actor.scope?.factory ?? name))
        .map(({ name, versionId }) => ({ name, active: versionId !== null }))
        .sort((a, b) => a.name.localeCompare(b.name)),
    })),
  ),

  status: viewer.input(inFactory.prefault({})).query(async ({ ctx: { tower }, input }) => {
    const status = await tower.engine.read((world, now) =>
      statusOf(world, chooseFactory(world, input.factory), now),
    );
    const active = await activeVersion(tower.db, status.factory);
    return { ...status, version: { ...status.version, unreviewed: !active?.reviewed } };
  }),

  /** An admin's push becomes active. An operator's waits in the inbox, and `active` is false. */
  push: operator
    .input(z.object({ source, acknowledge: z.boolean().optional() }))
    .mutation(async ({ ctx: { tower, actor }, input }) =>
      pushChecked(tower, actor, await receive(tower, input.source), input),
    ),

  /** What would happen next, after a trigger if one is given. It changes nothing. */
  foresee: operator
    .input(
      inFactory.extend({
        trigger: z
          .object({ name: label, body: longText, flags: z.record(label, z.boolean()).optional() })
          .optional(),
      }),
    )
    .mutation(({ ctx: { tower, actor }, input: { factory, trigger } }) =>
      foresee(tower, { factory, trigger: trigger && { ...trigger, origin: 'trigger', by: actor.name } }),
    ),

  switchPipeline: operator
    .input(inFactory.extend({ pipeline: label, on: z.boolean() }))
    .mutation(({ ctx, input: { pipeline, on, ...input } }) =>
      ctx.tower.engine.decide((turn) => {
        const factory = chooseFactory(turn.world, input.factory);
        const { pipelines } = turn.world.definitionOf(factory);
        if (!pipelines.has(pipeline)) throw unknownName('pipeline', pipeline, pipelines);
        switchPipeline(turn, factory, pipeline, on);
        audit(turn, ctx.actor, on ? 'pipeline.on' : 'pipeline.off', {
          factory: factory.name,
          subject: pipeline,
        });
        return { pipeline, on };
      }),
    ),

  /** The ticks that schedules took and skipped, newest first. */
  ticks: viewer
    .input(inFactory.extend(paging.shape).prefault({}))
    .query(async ({ ctx: { tower }, input: { factory, cursor, limit } }) => {
      const { name } = await tower.engine.read((world) => chooseFactory(world, factory));
      const rows = await tower.db
        .select()
        .from(scheduleTicks)
        .where(and(eq(scheduleTicks.factory, name), cursor ? lt(scheduleTicks.id, cursor) : undefined))
        .orderBy(desc(scheduleTicks.id))
        .limit(limit + 1);
      return pageOf(rows, limit, (tick) => ({ ...tick, at: iso(tick.at) }));
    }),

  costs: viewer
    .input(
      inFactory
        .extend({ by: z.enum(costGroupings).default('day'), days: z.int().min(1).max(3660).default(30) })
        .prefault({}),
    )
    .query(({ ctx, input }) => costReport(ctx.tower, input)),
});
