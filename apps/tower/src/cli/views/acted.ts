import type { GlobalOptions } from '../action.ts';
import type { Connection } from '../connection/connect.ts';
import { oneLine, printJson } from '../output.ts';
import { printWrapped } from './layout.ts';
import { state } from './words.ts';

/** Says what a command did, and how the itinerary that it touched now stands. */
export async function printActed(
  { json }: GlobalOptions,
  { api, visiting }: Connection,
  did: string,
  result: { itineraryId: string | null },
): Promise<void> {
  // The act is done, so a failure to look afterwards must not pass for its failure.
  const now = result.itineraryId
    ? await api.itineraries.show.query({ id: result.itineraryId }).catch(() => undefined)
    : undefined;
  if (json) return printJson({ ...result, state: now?.state, detail: now?.detail });
  printWrapped(oneLine(did));
  if (now) printWrapped(`${now.id} ${state(now.state)}. ${oneLine(now.detail)}`);
  if (visiting && now?.state === 'working')
    printWrapped('No Tower is serving. `layover run` goes on with it.');
}
