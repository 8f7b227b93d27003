import { learningStates } from '@layover/db/schema';
import * as z from 'zod';
import { decideLearning } from '../../learnings/decide.ts';
import type { Decision } from '../../learnings/learning.rules.ts';
import { listLearnings } from '../../learnings/list.ts';
import { byId, inFactory, label, paging } from '../inputs.ts';
import { operator, router, viewer } from '../trpc.ts';

const deciding = (decision: Decision) =>
  operator
    .input(byId)
    .mutation(({ ctx: { tower, actor }, input }) =>
      tower.engine.transact((transaction) => decideLearning(transaction, actor, input.id, decision)),
    );

export const learningsRouter = router({
  /** Newest first. With `run`, those that the run was given. */
  list: viewer
    .input(
      inFactory
        .extend(paging.shape)
        .extend({ agent: label.optional(), state: z.enum(learningStates).optional(), run: label.optional() })
        .prefault({}),
    )
    .query(({ ctx, input }) => listLearnings(ctx.tower, input)),

  /** Lets a pending one start its provisional runs. */
  approve: deciding('approve'),
  /** Makes it permanent. */
  keep: deciding('keep'),
  /** For good. */
  drop: deciding('drop'),
});
