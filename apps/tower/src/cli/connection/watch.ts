import { EventEmitter, on } from 'node:events';
import { setTimeout } from 'node:timers/promises';
import type { ItineraryView } from '../../api/client.ts';
import { type Client, createClient } from '../../api/client.ts';
import { dataFolderPath } from '../../data-folder.ts';
import { LayoverError } from '../../errors.ts';
import { findServing } from '../../tower-files.ts';
import type { GlobalOptions } from '../action.ts';
import { printNote } from '../output.ts';
import { withTower } from './connect.ts';
import { isOutage } from './failures.ts';
import { locateTower } from './locate.ts';

const retryMs = 250;
/** Long enough for a service manager to restart a Tower that crashed. */
const patienceMs = 60_000;

interface Watching {
  signal?: AbortSignal;
  /** What to throw once the Tower has been stopped, or has been out of reach for a minute. Without it, the watch waits on. */
  ifGone?(): Error;
}

/** Looks at the itineraries that changed, or at all if none are given. A value ends the watch. */
export type Look<T> = (api: Client, changed?: Set<string>) => Promise<T | undefined>;

export const succeeded = ({ state, result }: ItineraryView): boolean =>
  state === 'finished' && result?.outcome !== 'failure';

/** Throws when the connection drops, since a restarted Tower may have another address. */
async function* changesOn(api: Client, signal?: AbortSignal): AsyncGenerator<Set<string> | undefined> {
  const events = new EventEmitter().on('error', () => {});
  const wakes = on(events, 'change', { signal });
  const lose = () => events.emit('error', new LayoverError('unavailable', 'The Tower went away.'));
  const pending = new Set<string>();
  const subscription = api.tower.changes.subscribe(undefined, {
    onData({ everything, itineraries }) {
      for (const id of itineraries) pending.add(id);
      events.emit('change', everything);
    },
    onError: (error) => events.emit('error', error),
    onComplete: lose,
    onConnectionStateChange: ({ state, error }) => state === 'connecting' && error && lose(),
  });
  try {
    for await (const [everything] of wakes) {
      const changed = new Set(pending);
      pending.clear();
      if (everything || changed.size > 0) yield everything ? undefined : changed;
    }
  } finally {
    subscription.unsubscribe();
  }
}

/** Calls `look` after every change until it gives a value, through restarts of the Tower and its database. */
export async function watch<T>(
  options: GlobalOptions,
  look: Look<T>,
  { signal, ifGone }: Watching = {},
): Promise<T> {
  let lostAt: number | undefined;
  let visited = false;

  async function attempt(): Promise<T | undefined> {
    const address = await locateTower(options, 0);
    if (!address) {
      // A Tower that stopped in good order may have finished the work as its last act.
      if (visited || findServing(dataFolderPath(options))) return undefined;
      visited = true;
      return withTower(options, ({ api }) => look(api)).catch(() => undefined);
    }
    const api = createClient(address);
    for await (const changed of changesOn(api, signal)) {
      const result = await look(api, changed);
      if (lostAt) printNote('The Tower is back.');
      lostAt = undefined;
      visited = false;
      if (result !== undefined) return result;
    }
    return undefined;
  }

  for (;;) {
    const result = await attempt().catch((error) => {
      if (!isOutage(error)) throw error;
      return undefined;
    });
    if (result !== undefined) return result;
    if (ifGone && (visited || (lostAt && performance.now() - lostAt > patienceMs))) throw ifGone();
    await setTimeout(retryMs, undefined, { signal });
    if (!lostAt) printNote('The Tower is out of reach. Waiting for it to come back; nothing is lost.');
    lostAt ??= performance.now();
  }
}
