import { setTimeout as sleep } from 'node:timers/promises';
import type { Cluster } from './cluster.ts';
import type { Random } from './random.ts';

const itinerariesAtOnce = 4;

/** Plays the people: keeps work flowing, cancels and steers some, and notes what was acknowledged. */
export function startWorkload(cluster: Cluster, random: Random) {
  let stopped = false;
  let count = 0;

  async function act(): Promise<void> {
    const api = random.pick(cluster.towers)?.api;
    if (!api) return;
    const options = { signal: AbortSignal.timeout(1500) };
    const { items: working } = await api.itineraries.list.query({ state: 'working' }, options);
    const roll = random.next();
    if (working.length < itinerariesAtOnce) {
      const job = `job-${++count}`;
      const { itineraryId } = await api.itineraries.trigger.mutate(
        { name: 'lead', body: `${job} from outside` },
        options,
      );
      cluster.note({ type: 'triggered', job, itineraryId });
    } else if (roll < 0.025) {
      const { id } = random.pick(working)!;
      await api.itineraries.cancel.mutate({ id }, options);
      cluster.note({ type: 'cancelled', itineraryId: id });
    } else if (roll < 0.06) {
      const run = random.pick((await api.factories.status.query({}, options)).runs);
      const text = `steer-${++count}`;
      if (!run) return;
      await api.runs.steer.mutate({ id: run.id, text }, options);
      cluster.note({ type: 'steered', itineraryId: run.itineraryId, text });
    }
  }

  const running = (async () => {
    // Towers die under these requests, and what was not answered was not acknowledged.
    while (!stopped)
      await act()
        .catch(() => {})
        .then(() => sleep(150));
  })();
  return () => {
    stopped = true;
    return running;
  };
}

/** With the faults over, waits for all work to end. It answers help requests, as a person would after a full disk. */
export async function letWorkEnd(cluster: Cluster): Promise<void> {
  const api = cluster.towers[0]!.api!;
  for (const deadline = Date.now() + 180_000; Date.now() < deadline; await sleep(250)) {
    const inbox = await api.inbox.list.query({ kind: 'help' }).catch(() => undefined);
    for (const { id, summary } of inbox?.items ?? []) {
      cluster.note({ type: 'helped', summary });
      await api.inbox.reply.mutate({ id, text: 'Try again.' });
    }
    if (
      inbox?.items.length === 0 &&
      (await api.itineraries.list.query({ state: 'working' })).items.length === 0
    )
      return;
  }
}
