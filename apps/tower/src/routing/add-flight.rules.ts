import type { Flight, Itinerary, Run } from '../engine/state.ts';
import type { Turn } from '../engine/turn.ts';

type NewFlight = Pick<Flight, 'kind' | 'toAgent' | 'bodyId'> & Partial<Flight>;

export function addFlight(turn: Turn, itinerary: Itinerary, fields: NewFlight): Flight {
  const flight: Flight = {
    id: turn.id(fields.kind === 'layover' && fields.opening ? 'lay' : 'flt'),
    itineraryId: itinerary.id,
    ordinal: itinerary.flights.length,
    fromAgent: null,
    fromTask: null,
    fromRunId: null,
    hop: 1,
    sentBodyId: fields.bodyId,
    carried: null,
    state: 'queued',
    hold: null,
    detail: null,
    needsApproval: false,
    barrier: null,
    task: null,
    opening: null,
    snapshot: null,
    childId: null,
    topic: null,
    dueAt: null,
    createdAt: turn.now,
    ...fields,
  };
  turn.addFlight(flight);
  return flight;
}

export const sentBy = (run: Run) => ({
  fromAgent: run.agent,
  fromTask: run.task,
  fromRunId: run.id,
  hop: run.hop + 1,
});
