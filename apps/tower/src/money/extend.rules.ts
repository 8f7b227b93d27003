import type { Micros } from '@layover/config';
import type { Itinerary } from '../engine/state.ts';
import type { Turn } from '../engine/turn.ts';
import { LayoverError } from '../errors.ts';

export interface Grant {
  hops?: number;
  fuel?: Micros;
  runs?: number;
  spawns?: number;
}

/** Grants more on an itinerary's rails. Work that they held goes on when the turn concludes. */
export function extend(turn: Turn, itinerary: Itinerary, grant: Grant): void {
  const { hops = 0, fuel = 0, runs = 0, spawns = 0 } = grant;
  if (hops + fuel + runs + spawns === 0) {
    throw new LayoverError('invalid', 'Say what to grant: more Hops, Fuel, runs or spawns.');
  }
  const deeper = spawns > 0 && itinerary.flights.some(({ hold }) => hold === 'generations');
  turn.setItinerary(itinerary, {
    maxHops: itinerary.maxHops + hops,
    fuel: itinerary.fuel + fuel,
    maxRuns: itinerary.maxRuns + runs,
    maxGenerations: itinerary.maxGenerations + Number(deeper),
  });
  if (spawns === 0) return;
  const root = turn.world.itinerary(itinerary.rootId);
  turn.setItinerary(root, { maxSpawns: root.maxSpawns + spawns });
  for (const relative of turn.world.itineraries.values()) {
    if (relative.rootId === root.id) turn.toReview.add(relative);
  }
}
