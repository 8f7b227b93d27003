import { setMaxListeners } from 'node:events';
import { setTimeout } from 'node:timers/promises';
import type { Client } from '../../apps/tower/src/api/client.ts';
import type { Bench } from '../support/bench.ts';
import { writeFactory } from '../support/factory.ts';
import { msOf, printTable, spread } from '../support/figures.ts';
import { talkers } from '../support/talkers.ts';
import { callTool, startTower } from '../support/tower.ts';
import { cpuMsOf, megabytesOf } from '../support/usage.ts';

const refetchMs = 1000;
const callEveryMs = 25;

/** What an open console asks of a Tower: changes, a live transcript, and the overview again after changes. */
async function openConsole(api: Client, runId: string, signal: AbortSignal): Promise<void> {
  let changed = true;
  api.tower.changes.subscribe(undefined, { signal, onData: () => (changed = true) });
  api.runs.follow.subscribe({ id: runId }, { signal });
  await setTimeout(Math.random() * refetchMs);
  for (; !signal.aborted; await setTimeout(refetchMs)) {
    if (!changed) continue;
    changed = false;
    await Promise.all([api.factories.status.query(), api.inbox.list.query(), api.itineraries.list.query()]);
  }
}

/** Tool calls on a Tower that has many talking runs and open consoles. */
export async function crowd(bench: Bench): Promise<void> {
  const [runs, consoles] = [bench.sized(500), bench.sized(20)];
  const { command, start } = talkers();
  const factory = writeFactory({ slots: runs, command });
  await using tower = await startTower(bench, { factory, databaseUrl: await bench.server.newDatabase() });
  const live = await start(tower, runs);
  const closing = new AbortController();
  setMaxListeners(0, closing.signal);
  const open = live.slice(0, consoles).map(({ id }) => openConsole(tower.api, id, closing.signal));
  await setTimeout(5000);

  const tools = Object.entries({
    layover_status: {},
    layover_report: { headline: 'Still at work.' },
    layover_memory_write: { text: 'The build takes four minutes.' },
  }).map(([name, input]) => ({ name, input, calls: [] as Promise<number>[] }));
  const cpuBefore = cpuMsOf(tower.pid);
  const ms = await msOf(async () => {
    // A call does not wait for the one before it, or a stall would be counted only once.
    for (let round = 0; round < bench.sized(200); round++) {
      for (const { name, input, calls } of tools) {
        calls.push(msOf(() => callTool(tower.url, live[round % runs]?.token ?? '', name, input)));
        await setTimeout(callEveryMs);
      }
    }
  });
  const cpuShare = (cpuMsOf(tower.pid) - cpuBefore) / ms;
  const rows = tools.map(async ({ name, calls }) => [
    `\`${name}\`, p50 / p99 ms`,
    spread(await Promise.all(calls)),
  ]);
  printTable(
    `${runs} live runs that print 10 lines a second, and ${consoles} consoles.`,
    ['', 'Layover'],
    [
      ...(await Promise.all(rows)),
      ['Peak MB', megabytesOf(tower.pid, 'VmHWM')],
      ['% of a core', cpuShare * 100],
      ['Runs live at the end', (await tower.api.tower.info.query()).liveRuns],
    ],
  );
  closing.abort();
  await Promise.all(open);
}
