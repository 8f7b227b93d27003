import type * as z from 'zod';
import type { Flag, Pipeline, Route } from '../definition.ts';
import type { Entry } from '../schema/file.ts';
import { pipelineTable, routeTable, triggerTable } from '../schema/pipelines.ts';
import { flagTable } from '../schema/settings.ts';
import { durationOf } from '../schema/values.ts';
import { dotted, filled, list, mapOf, money, nameList, words } from './values.ts';

export const buildFlag = (flag: Entry<'flags'>): Flag => filled(flagTable, flag);

function buildTrigger(
  trigger: Entry<'pipelines'>['trigger'],
): Pick<Pipeline, 'schedule' | 'poll' | 'pollTimeoutMs' | 'webhook'> {
  if (typeof trigger !== 'object') return {};
  const { cron, webhook } = trigger;
  const everyMs = durationOf(trigger, 'every');
  return {
    schedule: everyMs !== undefined ? { everyMs } : cron !== undefined ? { cron: cron.trim() } : undefined,
    poll: words(trigger.poll),
    pollTimeoutMs: trigger.poll ? durationOf(filled(triggerTable, trigger), 'poll_timeout') : undefined,
    webhook: webhook && {
      secretFrom: webhook.secret_from ?? '',
      events: nameList(webhook.events),
      when: Object.fromEntries(dotted(webhook.when).map(([path, values]) => [path, list(values)])),
      body: webhook.body,
      key: webhook.key,
      topic: webhook.topic,
      ref: webhook.ref,
      wakeOnly: webhook.wake_only ?? false,
    },
  };
}

export function buildPipeline(written: Entry<'pipelines'>, name: string, flags: Map<string, Flag>): Pipeline {
  const pipeline = filled(pipelineTable, written);
  return {
    name,
    description: pipeline.description,
    entry: pipeline.entry,
    ...buildTrigger(pipeline.trigger),
    overlap: pipeline.overlap,
    workspace: pipeline.workspace,
    resumes: pipeline.resumes,
    routesFrom: nameList(pipeline.routes_from),
    flags: new Map([...flags, ...mapOf(pipeline.flags, buildFlag)]),
    mustReach: nameList(pipeline.must_reach),
    maxHops: pipeline.max_hops,
    fuel: money(pipeline.fuel_usd),
    maxRuns: pipeline.max_runs,
    timeoutMs: durationOf(pipeline, 'timeout'),
    reserve: money(pipeline.reserve_usd),
    maxConcurrentRuns: pipeline.max_concurrent_runs,
    agents: mapOf(pipeline.agents, ({ model, effort, context, args }) => ({
      model,
      effort: effort?.toString(),
      context: context?.toString(),
      args: list(args),
    })),
  };
}

export function buildRoute(written: z.input<typeof routeTable>, index: number): Route {
  const route = filled(routeTable, written);
  return {
    index,
    from: nameList(route.from),
    to: nameList(route.to),
    mode: route.mode,
    join: route.join,
    timeoutMs: durationOf(route, 'timeout'),
    pipelines: route.pipelines === undefined ? undefined : nameList(route.pipelines),
    approval: route.approval,
  };
}
