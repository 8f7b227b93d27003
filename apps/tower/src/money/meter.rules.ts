import { formatMoney, type Micros } from '@layover/config';
import type { Factory, Run } from '../engine/state.ts';
import type { Turn } from '../engine/turn.ts';
import type { World } from '../engine/world.ts';
import { noteSpending } from '../recovery/pauses.rules.ts';
import { stopRun } from '../runs/stop.rules.ts';
import { fuelLeft } from './fuel.rules.ts';
import type { Price } from './price.ts';
import { Reserve } from './reserve.rules.ts';

/** Stores what a live run has spent so far. */
export function meter(turn: Turn, run: Run, cost: Price): void {
  if (cost.metered > run.charged) noteSpending(turn, run);
  turn.setRun(run, {
    cost: cost.micros,
    costSource: cost.source,
    charged: cost.metered,
    tokens: cost.tokens,
  });
}

/** Stops the runs that spend, wherever settled plus live spend has reached Fuel or the Reserve. */
export function stopOverspending(turn: Turn, factory: Factory): void {
  const { world } = turn;
  const reserve = new Reserve(world, factory, turn.now);
  for (const run of world.activity(factory.name).live) {
    if (run.free || run.stop) continue;
    const itinerary = world.itinerary(run.itineraryId);
    if (turn.itineraries.has(itinerary) && fuelLeft(itinerary) <= 0) {
      const detail = `Stopped: the itinerary had spent its ${formatMoney(itinerary.fuel)} of Fuel.`;
      stopRun(turn, run, { cause: 'money', detail });
    } else if (reserve.leftFor(run.pipeline) <= 0) {
      stopRun(turn, run, { cause: 'money', detail: 'Stopped: the Reserve was spent.' });
    }
  }
}

/**
 * What a run may still spend: `alone`, if no other run spends anything more, and as its `share`, if
 * every live run does the same. A Tower that cannot reach the database holds it to that share.
 */
export function headroomOf(world: World, run: Run, now: number): { alone: Micros; share: Micros } {
  const itinerary = world.itinerary(run.itineraryId);
  const spenders = [...world.activity(run.factory).live].filter(({ free }) => !free);
  const fellows = spenders.filter(({ itineraryId }) => itineraryId === itinerary.id);
  const fuel = fuelLeft(itinerary);
  const reserve = new Reserve(world, world.factory(run.factory), now).leftFor(run.pipeline);
  return {
    alone: Math.min(fuel, reserve),
    share: Math.min(fuel / Math.max(1, fellows.length), reserve / Math.max(1, spenders.length)),
  };
}
