import type { Micros } from '@layover/config';
import { costSources } from '@layover/db/schema';
import type { CostSource, Factory, Run } from '../engine/state.ts';
import type { Turn } from '../engine/turn.ts';
import { noTokens } from '../runners/tokens.ts';
import { dayOf } from '../time/calendar.ts';
import type { Price } from './price.ts';

export const noCost: Price = { micros: 0, source: 'reported', metered: 0, tokens: noTokens };

export const meteredCostOf = (run: Run): Price => ({
  micros: run.cost,
  source: run.costSource,
  metered: run.charged,
  tokens: run.tokens,
});

export const weakestSource = (sources: CostSource[]): CostSource =>
  costSources.findLast((source) => sources.includes(source)) ?? 'reported';

const bucketsPerWindow = 1440;
const costsRemembered = 5;

function chargeReserve(turn: Turn, factory: Factory, pipeline: string, amount: Micros): void {
  const { windowMs } = turn.world.definitionOf(factory).reserve;
  // A bucket is dated at its end, so spend never leaves the window early.
  const size = Math.max(1000, Math.round(windowMs / bucketsPerWindow));
  const at = Math.ceil(turn.now / size) * size;
  const known = factory.spend.findLast((bucket) => bucket.at === at && bucket.pipeline === pipeline);
  const bucket = known ?? { factory: factory.name, at, pipeline, charged: 0, revision: 0 };
  if (!known) {
    const inWindow = factory.spend.filter((older) => older.at + windowMs > turn.now);
    factory.spend = [...inWindow, bucket].sort((a, b) => a.at - b.at);
  }
  turn.setSpend(factory, bucket, bucket.charged + amount);
}

function enterInBooks(turn: Turn, factory: Factory, run: Run, sign: 1 | -1): void {
  turn.records.costs.push({
    factory: factory.name,
    day: dayOf(run.endedAt ?? turn.now, turn.world.definitionOf(run).timezone),
    pipeline: run.pipeline ?? '',
    agent: run.agent,
    model: run.model ?? '',
    runs: sign,
    estimatedRuns: run.costSource === 'estimated' ? sign : 0,
    unreportedRuns: run.costSource === 'unreported' ? sign : 0,
    cost: sign * run.cost,
    charged: sign * run.charged,
    inputTokens: sign * run.tokens.input,
    outputTokens: sign * run.tokens.output,
    cacheReadTokens: sign * run.tokens.cacheRead,
    cacheWriteTokens: sign * run.tokens.cacheWrite,
  });
}

function settle(turn: Turn, factory: Factory, run: Run, cost: Price, alreadyCharged: Micros): void {
  const charged =
    cost.source === 'unreported' ? Math.max(run.reservation, cost.metered, run.charged) : cost.metered;
  turn.setRun(run, { cost: cost.micros, costSource: cost.source, charged, tokens: cost.tokens });
  enterInBooks(turn, factory, run, 1);
  if (charged > alreadyCharged) chargeReserve(turn, factory, run.pipeline ?? '', charged - alreadyCharged);
}

/** Replaces an ending run's reservation with what it cost. */
export function settleCost(turn: Turn, run: Run, cost: Price, { typical }: { typical: boolean }): void {
  const factory = turn.world.factory(run.factory);
  settle(turn, factory, run, cost, 0);
  if (!typical || cost.metered === 0) return;
  const earlier = factory.recentCosts.find(({ agent }) => agent === run.agent);
  const costs = [...(earlier?.costs ?? []), cost.metered].slice(-costsRemembered);
  const others = factory.recentCosts.filter((entry) => entry !== earlier);
  turn.setFactory(factory, { recentCosts: [...others, { agent: run.agent, costs }] });
}

/** Books spend that comes to light after another Tower has settled the run, as when its own was frozen. */
export function amendCost(turn: Turn, run: Run, cost: Price): void {
  if (cost.micros <= run.cost && cost.metered <= run.charged) return;
  const factory = turn.world.factory(run.factory);
  enterInBooks(turn, factory, run, -1);
  settle(turn, factory, run, { ...cost, metered: Math.max(cost.metered, run.charged) }, run.charged);
}
