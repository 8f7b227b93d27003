import type { Client, ItineraryView } from '../../api/client.ts';
import { LayoverError } from '../../errors.ts';
import { createProgress } from '../views/progress.ts';
import { allPages } from './all-pages.ts';
import type { Look } from './watch.ts';

async function workingIn(api: Client, factory: string | undefined): Promise<string[]> {
  const items = await allPages((page) => api.itineraries.list.query({ factory, state: 'working', ...page }));
  return items.map(({ id }) => id).reverse();
}

export async function refuseIfOnlyWatched(api: Client): Promise<void> {
  const [{ takesRuns, liveRuns, groundStop }, { items }] = await Promise.all([
    api.tower.info.query(),
    api.tower.list.query(),
  ]);
  if (takesRuns || liveRuns > 0 || groundStop || items.some((tower) => tower.alive && tower.takesRuns))
    return;
  throw new LayoverError(
    'conflict',
    'The Tower that is serving starts no runs. End it with `layover stop`, and run this again.',
  );
}

/**
 * Shows a factory's progress, and once it is quiet gives the itineraries that were seen at work. `working` means
 * live or queued, which takes in back-off and pauses and leaves out all that waits for a person, money or a date.
 */
export function untilQuiet(factory: string | undefined, triggered: string[]): Look<ItineraryView[]> {
  const tell = createProgress();
  const seen = new Map<string, ItineraryView>();
  const unfinished = () => [...seen.values()].filter(({ state }) => state === 'working').map(({ id }) => id);

  async function refresh(api: Client, ids: Set<string>): Promise<void> {
    for (const id of ids) {
      const itinerary = await api.itineraries.show.query({ id });
      if (itinerary.factory !== factory) continue;
      seen.set(id, itinerary);
      tell(itinerary);
      for (const { childId } of itinerary.flights) if (childId && !seen.has(childId)) ids.add(childId);
    }
  }

  return async (api, changed) => {
    await refresh(
      api,
      changed ?? new Set([...triggered, ...unfinished(), ...(await workingIn(api, factory))]),
    );
    if (unfinished().length > 0) return undefined;
    return (await workingIn(api, factory)).length > 0 ? undefined : [...seen.values()];
  };
}
