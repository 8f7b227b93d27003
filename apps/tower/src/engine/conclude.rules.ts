import { summarizeFactory } from '../factories/summary.rules.ts';
import { summarize } from '../itineraries/summary.rules.ts';
import { stopOverspending } from '../money/meter.rules.ts';
import { releaseFromReserve } from '../money/reserve.rules.ts';
import { reviewBarriers } from '../routing/barriers.rules.ts';
import { dispatch } from '../routing/flights.rules.ts';
import { admit } from '../runs/admission.rules.ts';
import { dropUnstartedRuns } from '../runs/end-run.rules.ts';
import { checkRails } from '../runs/tasks.rules.ts';
import { wakeLayovers } from '../time/layovers.rules.ts';
import { fireSchedules } from '../time/schedules.rules.ts';
import { type Itinerary, oldestFirst } from './state.ts';
import type { Turn } from './turn.ts';

function advance(turn: Turn, itinerary: Itinerary): void {
  dropUnstartedRuns(turn, itinerary);
  for (const flight of itinerary.flights) {
    if (flight.state === 'held' && flight.task === null) dispatch(turn, flight);
  }
  checkRails(turn, itinerary, itinerary.tasks);
  const held = itinerary.tasks.filter(({ hold }) => hold === 'reserve');
  turn.world.activity(itinerary.factory).heldByReserve.add(itinerary, held);
  reviewBarriers(turn, itinerary);
  wakeLayovers(turn, itinerary);
}

function advanceAll(turn: Turn, reviewed: Set<Itinerary>): void {
  // A change puts its itinerary back in the set, so this runs until nothing more follows.
  while (turn.toReview.size > 0) {
    for (const itinerary of oldestFirst(turn.toReview)) {
      turn.toReview.delete(itinerary);
      reviewed.add(itinerary);
      advance(turn, itinerary);
    }
  }
}

/** Takes up every deadline that has passed. All of them are rows, so any Tower may do it at any time. */
function tick(turn: Turn, reviewed: Set<Itinerary>, firesSchedules: boolean): void {
  const isDue = ({ wakeAt }: { wakeAt: number | null }) => wakeAt !== null && wakeAt <= turn.now;
  for (const itinerary of turn.world.timed) if (isDue(itinerary)) turn.toReview.add(itinerary);
  advanceAll(turn, reviewed);
  for (const factory of turn.world.factories.values()) {
    if (!isDue(factory)) continue;
    turn.factoriesToReview.add(factory);
    if (firesSchedules) fireSchedules(turn, factory);
  }
}

/**
 * Works out all that follows from a turn's events and from the time. Every transaction ends with it.
 * A Tower that is draining or only watching does not admit, and so starts nothing.
 */
export function conclude(
  turn: Turn,
  { admits, firesSchedules = true }: { admits: boolean; firesSchedules?: boolean },
): void {
  const reviewed = new Set<Itinerary>();
  tick(turn, reviewed, firesSchedules);
  const active = [...turn.world.factories.values()].filter(({ versionId }) => versionId !== null);
  for (const factory of active) stopOverspending(turn, factory);
  advanceAll(turn, reviewed);
  for (const factory of active) {
    if (admits) admit(turn, factory);
    releaseFromReserve(turn, factory);
  }
  advanceAll(turn, reviewed);
  for (const itinerary of reviewed) {
    summarize(turn, itinerary);
    turn.factoriesToReview.add(turn.world.factory(itinerary.factory));
  }
  for (const factory of active) if (turn.factoriesToReview.has(factory)) summarizeFactory(turn, factory);
  turn.toReview.clear();
  turn.factoriesToReview.clear();
}
