import { toUsd } from '@layover/config';
import { inbox } from '@layover/db/schema';
import { count, isNull } from 'drizzle-orm';
import { Counter, collectDefaultMetrics, Gauge, Histogram, Registry } from 'prom-client';
import type { Tower } from '../context.ts';
import { statusOf } from '../factories/status.ts';

type Status = ReturnType<typeof statusOf>;

const factoryGauges: Record<string, [help: string, read: (status: Status) => number]> = {
  live_runs: ['Runs that are starting or running', ({ slots }) => slots.used],
  slots: ['The most live runs', ({ slots }) => slots.limit],
  queued_tasks: [
    'Work that waits to start',
    ({ queued }) => queued.reduce((sum, lane) => sum + lane.count, 0),
  ],
  reserve_spent_usd: ["Spend in the Reserve's window", ({ reserve }) => reserve.spentUsd],
  reserve_limit_usd: ["The Reserve's limit", ({ reserve }) => reserve.limitUsd ?? Number.POSITIVE_INFINITY],
  reserve_held_tasks: ['Work that the Reserve holds', ({ reserve }) => reserve.hold?.waiting ?? 0],
  ground_stop: ['1 under a Ground Stop', ({ groundStop }) => (groundStop ? 1 : 0)],
  paused_runners: ['Runners whose model service refuses', ({ pausedRunners }) => pausedRunners.length],
  schedule_skips: [
    'The most ticks in a row that a schedule has skipped',
    ({ pipelines }) => Math.max(0, ...pipelines.map(({ skipsInARow }) => skipsInARow)),
  ],
};

const namer =
  (registry: Registry) =>
  (name: string, help: string, labelNames: string[] = []) => ({
    name: `layover_${name}`,
    help,
    labelNames,
    registers: [registry],
  });

function countEndings({ engine }: Tower, registry: Registry): void {
  const named = namer(registry);
  const runs = new Counter(named('runs_total', 'Runs that this Tower ended', ['factory', 'agent', 'status']));
  const spent = new Counter(named('cost_usd_total', 'What those runs cost', ['factory', 'agent', 'source']));
  const seconds = new Histogram({
    ...named('run_duration_seconds', 'How long they took', ['factory', 'agent']),
    buckets: [1, 10, 30, 60, 180, 600, 1800, 3600],
  });
  const states = new Counter(
    named('itineraries_total', 'Itineraries that this Tower ended', ['factory', 'state']),
  );
  engine.on('commit', ({ ended, moved }) => {
    for (const { factory, agent, status, cost, costSource, startedAt, endedAt } of ended) {
      runs.inc({ factory, agent, status });
      spent.inc({ factory, agent, source: costSource }, toUsd(cost));
      if (startedAt && endedAt) seconds.observe({ factory, agent }, Math.max(0, endedAt - startedAt) / 1000);
    }
    for (const { factory, state, endedAt } of moved) if (endedAt !== null) states.inc({ factory, state });
  });
}

async function readState({ engine, db }: Tower) {
  const statuses = await engine.read((world, now) =>
    [...world.factories.values()].flatMap((factory) =>
      factory.versionId ? statusOf(world, factory, now) : [],
    ),
  );
  const items = await db
    .select({ factory: inbox.factory, kind: inbox.kind, count: count() })
    .from(inbox)
    .where(isNull(inbox.settledAt))
    .groupBy(inbox.factory, inbox.kind);
  return { statuses, items };
}

/** Starts counting, and gives what answers a scrape. Every label is a name from a definition or a fixed word. */
export function startMetrics(tower: Tower): () => Promise<Response> {
  const registry = new Registry();
  const named = namer(registry);
  collectDefaultMetrics({ register: registry });
  countEndings(tower, registry);
  const isUp = new Gauge(named('database_up', '1 if the database answered'));
  const waiting = new Gauge(named('inbox_items', 'What waits for a person', ['factory', 'kind']));
  const gauges = Object.entries(factoryGauges).map(([name, [help, read]]) => ({
    gauge: new Gauge(named(name, help, ['factory'])),
    read,
  }));

  return async () => {
    const state = await readState(tower).catch(() => undefined);
    isUp.set(state ? 1 : 0);
    waiting.reset();
    for (const item of state?.items ?? [])
      waiting.set({ factory: item.factory ?? '', kind: item.kind }, item.count);
    for (const { gauge, read } of gauges) {
      gauge.reset();
      for (const status of state?.statuses ?? []) gauge.set({ factory: status.factory }, read(status));
    }
    return new Response(await registry.metrics(), { headers: { 'content-type': registry.contentType } });
  };
}
