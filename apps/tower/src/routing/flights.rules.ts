import type { Flight, Hold, Itinerary } from '../engine/state.ts';
import type { Turn } from '../engine/turn.ts';
import { openFollowing } from '../itineraries/open.rules.ts';
import { arrive } from './barriers.rules.ts';

function holdOn(turn: Turn, itinerary: Itinerary, flight: Flight): Hold | null {
  if (flight.opening) {
    const root = turn.world.itinerary(itinerary.rootId);
    if (flight.kind === 'spawn' && itinerary.generation >= itinerary.maxGenerations) return 'generations';
    // Relatives use up spawns unseen by this itinerary, so the count is asked only once nothing else holds it.
    if (!flight.needsApproval && root.spawnsUsed >= root.maxSpawns) return 'spawns';
  } else if (flight.hop > itinerary.maxHops) return 'hops';
  return flight.needsApproval ? 'approval' : null;
}

/** Sends a flight on its way, or holds it. A held one is tried again whenever its itinerary changes. */
export function dispatch(turn: Turn, flight: Flight): void {
  const itinerary = turn.world.itinerary(flight.itineraryId);
  const hold = holdOn(turn, itinerary, flight);
  if (hold) turn.setFlight(flight, { state: 'held', hold });
  else if (flight.opening) {
    const root = turn.world.itinerary(itinerary.rootId);
    turn.setItinerary(root, { spawnsUsed: root.spawnsUsed + 1 });
    openFollowing(turn, itinerary, flight, flight.opening);
  } else arrive(turn, itinerary, flight);
}
