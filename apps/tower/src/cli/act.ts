import type { Client } from '../api/client.ts';
import type { GlobalOptions } from './action.ts';
import { withTower } from './connection/connect.ts';
import { oneLine, printJson } from './output.ts';
import { printWrapped } from './views/layout.ts';
import { state } from './views/words.ts';

/** Makes one change, and says what it `did` and how the itinerary that it touched now stands. */
export const act = (
  options: GlobalOptions,
  did: string,
  change: (api: Client) => Promise<{ itineraryId: string | null }>,
): Promise<void> =>
  withTower(options, async ({ api, visiting }) => {
    const result = await change(api);
    const id = result.itineraryId;
    // The change is made, so a failure to look afterwards must not pass for its failure.
    const now = id ? await api.itineraries.show.query({ id }).catch(() => undefined) : undefined;
    if (options.json) return printJson({ ...result, state: now?.state, detail: now?.detail });
    printWrapped(oneLine(did));
    if (now) printWrapped(`${now.id} ${state(now.state)}. ${oneLine(now.detail)}`);
    if (visiting && now?.state === 'working')
      printWrapped('No Tower is serving. `layover run` goes on with it.');
  });
