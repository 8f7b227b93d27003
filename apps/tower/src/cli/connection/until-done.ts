import type { ItineraryView, Outputs } from '../../api/client.ts';
import { LayoverError } from '../../errors.ts';
import { createProgress } from '../views/progress.ts';
import type { Look } from './watch.ts';

const eventsOf = ({ flights }: ItineraryView) => flights.filter(({ kind }) => kind === 'event');

/**
 * Shows a trigger's progress, and gives its itinerary once that is no longer `working`. A trigger whose topic was
 * at work is followed to the itinerary that takes it, since the result of the one that it waited in is not its own.
 */
export function untilDone(
  triggered: Outputs['itineraries']['trigger'],
  signal?: AbortSignal,
): Look<ItineraryView> {
  const tell = createProgress();
  let { itineraryId: id, flightId } = triggered;
  return async (api, changed) => {
    if (changed && !changed.has(id)) return undefined;
    let itinerary = await api.itineraries.show.query({ id }, { signal });
    let event = eventsOf(itinerary).find((each) => each.id === flightId);
    while (event?.childId) {
      tell(itinerary);
      const { childId } = event;
      // Events are carried over in order, each as a new flight.
      const place = eventsOf(itinerary)
        .filter((each) => each.childId === childId)
        .indexOf(event);
      itinerary = await api.itineraries.show.query({ id: childId }, { signal });
      event = eventsOf(itinerary)[place];
      [id, flightId] = [childId, event?.id];
    }
    tell(itinerary);
    if (event?.state === 'cancelled' && itinerary.state !== 'cancelled')
      throw new LayoverError(
        'conflict',
        `This trigger was cancelled in ${id} before it started. Send it again.`,
      );
    const isYetToStart = event?.state === 'waiting' && itinerary.endedAt !== null;
    return itinerary.state === 'working' || isYetToStart ? undefined : itinerary;
  };
}
