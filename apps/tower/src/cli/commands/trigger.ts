import { formatDuration } from '@layover/config/units';
import type { Client } from '../../api/client.ts';
import type { GlobalOptions } from '../action.ts';
import { withLiveTower } from '../connection/connect.ts';
import { succeeded, watch } from '../connection/watch.ts';
import { print, printError, printJson, printNote } from '../output.ts';
import { readText } from '../read-text.ts';
import { createProgress } from '../views/progress.ts';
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
async function waitFor(options: Options, id: string) {
  const tell = createProgress();
  const signal = options.timeout ? AbortSignal.timeout(options.timeout) : undefined;
  async function look(api: Client, changed?: Set<string>) {
    if (changed && !changed.has(id)) return undefined;
    const itinerary = await api.itineraries.show.query({ id }, { signal });
    tell(itinerary);
    return itinerary.state === 'working' ? undefined : itinerary;
  }
  return watch(options, look, { signal }).catch((error) => {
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
    const itinerary = await waitFor(options, id);
    if (!itinerary) {
      const message = `${id} has not ended after ${formatDuration(options.timeout ?? 0)}, and goes on. Follow it with \`layover show ${id}\`.`;
      if (json) printJson({ ...triggered, error: { code: 'timeout', message } });
      else printError(message);
      return 1;
    }
    if (json) printJson({ ...triggered, ...itinerary });
    else printOutcome(itinerary);
    return succeeded(itinerary) ? 0 : 1;
  });
}
