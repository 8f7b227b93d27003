import { formatDuration } from '@layover/config/units';
import type { Outputs } from '../../api/client.ts';
import type { GlobalOptions } from '../action.ts';
import { withLiveTower } from '../connection/connect.ts';
import { untilDone } from '../connection/until-done.ts';
import { succeeded, watch } from '../connection/watch.ts';
import { print, printError, printJson, printNote } from '../output.ts';
import { readText } from '../read-text.ts';
import { printOutcome } from '../views/story.ts';

interface Options extends GlobalOptions {
  flag?: Record<string, boolean>;
  key?: string;
  topic?: string;
  ref?: string;
  wait?: boolean;
  timeout?: number;
}

const outcomes = {
  started: 'Started',
  duplicate: 'Nothing new was started: that key belongs to',
  woke: 'Woke a Layover, which goes on as',
  waiting: 'That topic is at work, so this waits for the next Layover of',
};

/** The itinerary once it has gone quiet, or undefined if the time runs out first. */
async function waitFor(options: Options, triggered: Outputs['itineraries']['trigger']) {
  const signal = options.timeout ? AbortSignal.timeout(options.timeout) : undefined;
  return watch(options, untilDone(triggered, signal), { signal }).catch((error) => {
    if (!signal?.aborted) throw error;
  });
}

export async function run(options: Options, name: string, text: string): Promise<number> {
  const { flag: flags, key, topic, ref, json } = options;
  const body = await readText(text);
  return withLiveTower(options, async ({ api, factory }) => {
    const triggered = await api.itineraries.trigger.mutate({
      factory: await factory(),
      name,
      body,
      flags,
      key,
      topic,
      ref,
    });
    const { itineraryId: id, outcome } = triggered;
    if (!options.wait) {
      if (json) printJson(triggered);
      else print(`${outcomes[outcome]} ${id}`);
      return 0;
    }
    printNote(`${outcomes[outcome]} ${id}`);
    const itinerary = await waitFor(options, triggered);
    if (!itinerary) {
      const message = `${id} has not ended after ${formatDuration(options.timeout ?? 0)}, and goes on. Follow it with \`layover show ${id}\`.`;
      if (json) printJson({ ...triggered, error: { code: 'timeout', message } });
      else printError(message);
      return 1;
    }
    if (json) printJson({ outcome, itineraryId: itinerary.id, ...itinerary });
    else printOutcome(itinerary);
    return succeeded(itinerary) ? 0 : 1;
  });
}
