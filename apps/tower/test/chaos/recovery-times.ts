import { setTimeout as sleep } from 'node:timers/promises';
import type { Cluster } from './cluster.ts';

/** How long interrupted work takes to be running again: the agent's own first act is what counts. */
export async function measureRecovery(cluster: Cluster, rounds: number): Promise<Record<string, string>> {
  const anyApi = () => cluster.towers.find(({ api }) => api)!.api!;
  const { itineraryId } = await anyApi().itineraries.trigger.mutate({
    name: 'long',
    body: 'job-0 from outside',
  });
  let started = 0;
  async function nextStart() {
    const starts = () => cluster.journal().filter(({ type, agent }) => type === 'start' && agent === 'long');
    for (const deadline = Date.now() + 120_000; starts().length === started; await sleep(20)) {
      if (Date.now() > deadline) throw new Error('Interrupted work did not start again.');
    }
    const { run, at } = starts()[started++];
    const { towerId } = await anyApi().runs.show.query({ id: run });
    return { at, tower: cluster.towers.find(({ id }) => id === towerId)! };
  }

  let { tower } = await nextStart();
  const times: Record<string, string> = {};
  const afterRestart: number[] = [];
  for (let round = 0; round < rounds; round++) {
    const killed = tower;
    await killed.end('SIGKILL');
    await killed.start();
    const next = await nextStart();
    afterRestart.push(Math.max(0, next.at - killed.readyAt));
    tower = next.tower;
  }
  times[`running again after its Tower is ready, worst of ${rounds}`] = `${Math.max(...afterRestart)} ms`;

  if (cluster.postgres) {
    const killedAt = Date.now();
    await tower.end('SIGKILL');
    times['running again on a surviving Tower'] = `${(await nextStart()).at - killedAt} ms`;
    await tower.start();
  }
  await anyApi().itineraries.cancel.mutate({ id: itineraryId });
  return times;
}
