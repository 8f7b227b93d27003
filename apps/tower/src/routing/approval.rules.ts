import type { Flight } from '../engine/state.ts';
import type { Turn } from '../engine/turn.ts';
import { LayoverError } from '../errors.ts';
import { dispatch } from './flights.rules.ts';

function refuseUnlessAwaited(flight: Flight): void {
  if (flight.needsApproval && flight.state === 'held') return;
  const state = flight.detail ?? `It is ${flight.state}.`;
  throw new LayoverError('conflict', `Flight ${flight.id} is not waiting for approval. ${state}`);
}

export function approveFlight(turn: Turn, flight: Flight, by: string, editedBody?: string): void {
  refuseUnlessAwaited(flight);
  const itinerary = turn.world.itinerary(flight.itineraryId);
  const bodyId = editedBody === undefined ? flight.bodyId : turn.keep(itinerary, editedBody);
  const detail = `${bodyId === flight.sentBodyId ? 'Approved' : 'Edited and approved'} by ${by}.`;
  turn.setFlight(flight, { needsApproval: false, bodyId, detail });
  dispatch(turn, flight);
}

export function rejectFlight(turn: Turn, flight: Flight, by: string, reason?: string): void {
  refuseUnlessAwaited(flight);
  const detail = `Rejected by ${by}${reason ? `: ${reason}` : '.'}`;
  turn.setFlight(flight, { state: 'cancelled', hold: null, detail });
}
