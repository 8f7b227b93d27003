import { suggest } from '@layover/config';
import { scheduleTicks } from '@layover/db/schema';
import { and, desc, eq, lt } from 'drizzle-orm';
import * as z from 'zod';
import { audit } from '../../accounts/actor.ts';
import { LayoverError } from '../../errors.ts';
import { chooseFactory } from '../../factories/choose.ts';
import { push } from '../../factories/push.ts';
import { statusOf } from '../../factories/status.ts';
import { costGroupings, costReport } from '../../money/costs.ts';
import { switchPipeline } from '../../time/schedules.rules.ts';
import { inFactory, label, pageOf, paging } from '../inputs.ts';
import { admin, operator, router, viewer } from '../trpc.ts';
import { iso } from '../values.ts';

const source = z.object({
  dir: z.string().min(1).max(4096),
  main: label,
  files: z.record(z.string(), z.string()),
});

export const factoriesRouter = router({
  list: viewer.query(({ ctx }) =>
    ctx.tower.engine.read((world) => ({
      items: [...world.factories.values()]
        .map(({ name, versionId }) => ({ name, active: versionId !== null }))
        .sort((a, b) => a.name.localeCompare(b.name)),
    })),
  ),

  status: viewer
    .input(inFactory.prefault({}))
    .query(({ ctx, input }) =>
      ctx.tower.engine.read((world, now) => statusOf(world, chooseFactory(world, input.factory), now)),
    ),

  push: admin
    .input(z.object({ source, acknowledge: z.boolean().optional() }))
    .mutation(({ ctx, input }) => push(ctx.tower, ctx.actor, input.source, input)),

  switchPipeline: operator
    .input(inFactory.extend({ pipeline: label, on: z.boolean() }))
    .mutation(({ ctx, input: { pipeline, on, ...input } }) =>
      ctx.tower.engine.decide((turn) => {
        const factory = chooseFactory(turn.world, input.factory);
        const { pipelines } = turn.world.definitionOf(factory);
        if (!pipelines.has(pipeline)) {
          const fix = suggest(pipeline, pipelines.keys(), '`layover status` lists them.');
          throw new LayoverError('not_found', `There is no pipeline named "${pipeline}". ${fix}`);
        }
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
