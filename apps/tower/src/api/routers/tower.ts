import { setTimeout } from 'node:timers/promises';
import { towers } from '@layover/db/schema';
import { getTableColumns, sql } from 'drizzle-orm';
import * as z from 'zod';
import manifest from '../../../package.json' with { type: 'json' };
import { audit } from '../../accounts/actor.ts';
import { inScope } from '../../accounts/scope.ts';
import { engage, release } from '../../factories/ground-stop.ts';
import { groundStopView } from '../../factories/status.ts';
import { isRecentlySeen } from '../../recovery/heartbeat.ts';
import { inFactory } from '../inputs.ts';
import { commits } from '../live.ts';
import { admin, operator, router, scopedViewer, viewer } from '../trpc.ts';
import { iso } from '../values.ts';

/** A busy Tower commits hundreds of times a second, and a subscriber needs no event for each. */
const gatherChangesMs = 100;

export const towerRouter = router({
  /** The Tower that answers. */
  info: viewer.query(async ({ ctx: { tower } }) => ({
    id: tower.id,
    version: manifest.version,
    url: tower.url,
    database: tower.databaseKind,
    takesRuns: tower.supervisor.admits,
    confinement: await tower.confinement.status(),
    stopping: tower.isStopping(),
    liveRuns: tower.supervisor.size,
    groundStop: await tower.engine.read((world) => groundStopView(world.groundStop)),
  })),

  /** Every Tower on this database. One that is not `alive` went away without being stopped. */
  list: viewer.query(async ({ ctx: { tower } }) => {
    const rows = await tower.db
      .select({ ...getTableColumns(towers), alive: sql<boolean>`${isRecentlySeen}` })
      .from(towers)
      .orderBy(towers.id);
    return { items: rows.map((row) => ({ ...row, startedAt: iso(row.startedAt), seenAt: iso(row.seenAt) })) };
  }),

  /** What `layover doctor` shows, judged in this Tower's environment. It asks each agent CLI for its version. */
  examine: operator
    .input(inFactory.extend({ storedOnly: z.boolean().optional() }).prefault({}))
    .query(async ({ ctx, input }) => (await import('../../health/examine.ts')).examine(ctx.tower, input)),

  /** Says what has changed. The first event, also after a dropped connection, stands for anything at all. */
  changes: scopedViewer.subscription(async function* ({ ctx, signal }) {
    const { scope } = ctx.actor;
    let first = true;
    for await (const { itineraries, factories } of commits(ctx.tower, signal, () => true)) {
      const seen = scope
        ? { itineraries: await inScope(ctx.tower.db, scope, [...itineraries]), factories: [] as string[] }
        : { itineraries: [...itineraries], factories: [...factories] };
      if (first || !scope || seen.itineraries.length > 0) yield { everything: first, ...seen };
      first = false;
      await setTimeout(gatherChangesMs);
    }
  }),

  /** Over every factory, unless one is named. No `reason` is refused: a long one is cut. */
  groundStop: operator
    .input(inFactory.extend({ reason: z.string().optional() }).prefault({}))
    .mutation(({ ctx, input }) => engage(ctx.tower, ctx.actor, input)),

  releaseGroundStop: operator
    .input(inFactory.prefault({}))
    .mutation(({ ctx, input }) => release(ctx.tower, ctx.actor, input)),

  /** Begins to drain this Tower, or with `now` to cut its runs off. It answers before that is done. */
  stop: admin
    .input(z.object({ now: z.boolean().optional() }).prefault({}))
    .mutation(async ({ ctx: { tower, actor }, input }) => {
      // A Tower must stop when told to, even if its database is down.
      const recorded = tower.engine.decide((turn) =>
        audit(turn, actor, 'tower.stop', { subject: tower.id, detail: input }),
      );
      recorded.catch((err) => tower.log.warn({ err }, 'The stop could not be entered in the audit log'));
      const liveRuns = tower.supervisor.size;
      tower.log.info({ by: actor.name, liveRuns }, input.now ? 'Stopping at once' : 'Draining');
      void tower.stop(input);
      return { liveRuns };
    }),
});
