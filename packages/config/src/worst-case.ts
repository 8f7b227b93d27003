import { CronPattern } from 'croner';
import type { Definition, Micros, Schedule } from './definition.ts';
import { isFree, railsFor } from './lookups.ts';
import { type WayIn, waysIn } from './reach.ts';
import { toMicros } from './units.ts';

const dayMs = 86_400_000;
const dangerousAbove = toMicros(1000);

export interface Bound {
  itineraries: number;
  runs: number;
  cost: Micros;
}

export interface TriggerWorstCase extends Bound {
  name: string;
  /** Null for an agent that is triggered directly. */
  pipeline: string | null;
  /** The bound if agents also book Layovers, each wake of which opens an itinerary. */
  withLayovers: Bound;
  /** The most ticks of its schedule in a day. */
  ticksPerDay: number;
}

export interface WorstCase {
  triggers: TriggerWorstCase[];
  day: {
    /** What the Reserve lets through, whatever is triggered. Null means no limit. */
    limit: Micros | null;
    /** What the schedules alone can start, Layovers aside. Null where a poll or a webhook sets the count. */
    scheduledRuns: number | null;
    /** Likewise, within `limit`. */
    scheduledCost: Micros | null;
  };
}

/** The most that the Reserve lets a factory spend in 24 hours: 0 if every agent is free, null if unlimited. */
export function dailyLimit({ agents, reserve }: Definition): Micros | null {
  if ([...agents.values()].every(isFree)) return 0;
  return reserve.limit === null ? null : reserve.limit * Math.ceil(dayMs / reserve.windowMs);
}

export const isDangerous = (definition: Definition): boolean =>
  (dailyLimit(definition) ?? Infinity) > dangerousAbove;

export const isFreeWay = ({ agents }: Definition, way: WayIn): boolean =>
  [...way.hops.keys()].flatMap((name) => agents.get(name) ?? []).every(isFree);

function ticksPerDay(schedule: Schedule | undefined): number {
  if (!schedule) return 0;
  if ('everyMs' in schedule) return Math.ceil(dayMs / schedule.everyMs);
  const { minute, hour } = new CronPattern(schedule.cron);
  return minute.filter(Boolean).length * hour.filter(Boolean).length;
}

function triggerWorstCase(definition: Definition, way: WayIn): TriggerWorstCase {
  const { maxSpawns, maxSpawnGenerations } = definition.defaults;
  const { name, pipeline, rails } = way;
  const isCharged = !isFreeWay(definition, way);
  const bound = (extra: number, starts: Iterable<string>): Bound => {
    const fuel = Math.max(0, ...[...starts].map((start) => railsFor(definition, pipeline, start).fuel));
    const cost = isCharged ? rails.fuel + extra * fuel : 0;
    return { itineraries: 1 + extra, runs: (1 + extra) * rails.maxRuns, cost };
  };
  return {
    name,
    pipeline,
    ...bound(way.spawns.size > 0 && maxSpawnGenerations > 0 ? maxSpawns : 0, way.spawns),
    withLayovers: bound(maxSpawns, way.hops.keys()),
    ticksPerDay: pipeline === null ? 0 : ticksPerDay(definition.pipelines.get(pipeline)?.schedule),
  };
}

/** What the rails allow at most. A run can overshoot them by its last model call. */
export function worstCase(definition: Definition): WorstCase {
  const triggers = waysIn(definition).map((way) => triggerWorstCase(definition, way));
  const limit = dailyLimit(definition);
  if ([...definition.pipelines.values()].some(({ poll, webhook }) => poll ?? webhook)) {
    return { triggers, day: { limit, scheduledRuns: null, scheduledCost: limit } };
  }
  const total = (key: 'runs' | 'cost') =>
    triggers.reduce((sum, each) => sum + each.ticksPerDay * each[key], 0);
  return {
    triggers,
    day: { limit, scheduledRuns: total('runs'), scheduledCost: Math.min(total('cost'), limit ?? Infinity) },
  };
}
