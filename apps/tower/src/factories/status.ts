import { hashSource, toUsd } from '@layover/config';
import { iso } from '../api/values.ts';
import type { Factory, GroundStop } from '../engine/state.ts';
import type { World } from '../engine/world.ts';
import { Reserve } from '../money/reserve.rules.ts';
import { whyQueued } from '../runs/admission.rules.ts';
import { runView } from '../runs/view.ts';

export const groundStopView = (stop: GroundStop | null) =>
  stop && { by: stop.by, at: iso(stop.at), reason: stop.reason ?? null };

/** What a factory is doing just now, and whatever keeps it from doing more. */
export function statusOf(world: World, factory: Factory, now: number) {
  const definition = world.definitionOf(factory);
  const { live, queue, heldByReserve } = world.activity(factory.name);
  const reserve = new Reserve(world, factory, now);
  const { limit, windowMs } = definition.reserve;
  const { reserveHold } = factory;
  return {
    factory: factory.name,
    version: { id: factory.versionId, hash: hashSource(definition.source) },
    groundStop: groundStopView(world.groundStopOver(factory.name)),
    slots: { used: live.size, limit: definition.defaults.maxConcurrentRuns },
    reserve: {
      spentUsd: toUsd(reserve.spentBy(null)),
      limitUsd: limit === null ? null : toUsd(limit),
      windowMs,
      low: reserve.isLow,
      hold: reserveHold && {
        detail: reserveHold.detail,
        until: iso(reserveHold.until),
        waiting: heldByReserve.size,
      },
    },
    pausedRunners: factory.pauses.map(({ runner, detail, until, probeRunId }) => ({
      runner,
      detail,
      until: iso(until),
      probeRunId,
    })),
    // A spread here has V8 make a new shape for each run, straight into the old heap.
    runs: Array.from(live, (run) =>
      Object.assign(runView(run), { title: world.itinerary(run.itineraryId).title }),
    ),
    /** By agent and pipeline, with the reason why the oldest of each has not started. */
    queued: queue.all().flatMap((lane) => {
      const [oldest] = lane;
      if (!oldest) return [];
      const { pipeline } = world.itinerary(oldest.itineraryId);
      return { agent: oldest.agent, pipeline, count: lane.length, reason: whyQueued(world, oldest, now) };
    }),
    pipelines: [...definition.pipelines.values()].map(
      ({ name, description, entry, schedule, flags, reserve: share }) => {
        const state = factory.schedules.find(({ pipeline }) => pipeline === name);
        return {
          name,
          description: description ?? null,
          entry: entry ?? null,
          on: !factory.switchedOff.includes(name),
          flags: Object.fromEntries(flags),
          schedule: schedule ?? null,
          nextTickAt: iso(state?.nextAt ?? null),
          skipsInARow: state?.skipsInARow ?? 0,
          reserve:
            share === undefined ? null : { spentUsd: toUsd(reserve.spentBy(name)), limitUsd: toUsd(share) },
        };
      },
    ),
    entryAgents: [...definition.agents.values()].filter(({ entry }) => entry).map(({ name }) => name),
  };
}
