import { documents, learnings } from '@layover/db/schema';
import { and, count, eq, inArray } from 'drizzle-orm';
import * as z from 'zod';
import { chooseFactory } from '../../factories/choose.ts';
import { agentSummary, agentView } from '../../versions/agents.ts';
import { openVersion } from '../../versions/view.ts';
import { inFactory, inVersion, label } from '../inputs.ts';
import { router, viewer } from '../trpc.ts';

export const agentsRouter = router({
  /** The active version's agents, in the order of its file. `learnings` counts those in force. */
  list: viewer.input(inFactory.prefault({})).query(async ({ ctx: { tower }, input }) => {
    const { name, agents, live } = await tower.engine.read((world) => {
      const factory = chooseFactory(world, input.factory);
      const { agents } = world.definitionOf(factory);
      return { name: factory.name, agents, live: [...world.activity(factory.name).live] };
    });
    const [sizes, counts] = await Promise.all([
      tower.db
        .select({ agent: documents.agent, value: documents.bytes })
        .from(documents)
        .where(eq(documents.factory, name)),
      tower.db
        .select({ agent: learnings.agent, value: count() })
        .from(learnings)
        .where(and(eq(learnings.factory, name), inArray(learnings.state, ['provisional', 'permanent'])))
        .groupBy(learnings.agent),
    ]);
    const byAgent = (rows: typeof sizes) => new Map(rows.map(({ agent, value }) => [agent, value]));
    const [bytesOf, learningsOf] = [byAgent(sizes), byAgent(counts)];
    const items = [...agents.values()].map((agent) => ({
      ...agentSummary(agent),
      liveRuns: live.filter((run) => run.agent === agent.name).length,
      memoryBytes: bytesOf.get(agent.name) ?? 0,
      learnings: learningsOf.get(agent.name) ?? 0,
    }));
    return { items };
  }),

  /** An agent's settings, and its instructions with their includes expanded. */
  show: viewer
    .input(
      inVersion.extend({
        agent: label,
        pipeline: label.optional(),
        flags: z.record(label, z.boolean()).optional(),
      }),
    )
    .query(async ({ ctx, input }) => agentView((await openVersion(ctx.tower, input)).definition, input)),
});
