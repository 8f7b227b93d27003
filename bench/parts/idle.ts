import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { type Bench, newFolder } from '../support/bench.ts';
import { startPeer } from '../support/chains.ts';
import { writeFactory } from '../support/factory.ts';
import { interleaved, median, msOf, printTable, times } from '../support/figures.ts';
import { builtCommand, runNode, startTower } from '../support/tower.ts';
import { cpuMsOf, megabytesOf } from '../support/usage.ts';

const settleMs = 10_000;

async function commands(bench: Bench, factory: string): Promise<void> {
  await using tower = await startTower(bench, { factory, databaseUrl: await bench.server.newDatabase() });
  const subjects = Object.entries({
    'node -e 0': () => runNode('-e', '0'),
    'layover --help': () => runNode(builtCommand, '--help'),
    'layover validate': () => runNode(builtCommand, 'validate', '--config', join(factory, 'layover.toml')),
    'layover status': () => tower.cli('status'),
  });
  const medians = (await interleaved(bench.sized(15), subjects, ([, run]) => msOf(run))).map(median);
  printTable(
    'Commands, from start to exit.',
    ['', 'p50 ms', 'To an empty Node'],
    medians.map((ms, index) => [`\`${subjects[index]?.[0]}\``, ms, times(ms / (medians[0] as number))]),
  );
}

/** What a Tower costs when it has nothing to do, and how soon it and the command are there. */
export async function idle(bench: Bench): Promise<void> {
  const factory = writeFactory({ slots: 16, command: ['true'] });
  const settings = [
    { factory, dataDir: newFolder(), databaseUrl: await bench.server.newDatabase() },
    { factory, dataDir: newFolder() },
  ];
  const [onServer = [], embedded = []] = await interleaved(4, settings, async (setting) => {
    await using tower = await startTower(bench, setting);
    return tower.readyMs;
  });
  const readiness = ([first = 0, ...later]: number[]) => [first, median(later)];
  const peer = async (name: string) =>
    startPeer(name, { databaseUrl: await bench.server.newDatabase(), slots: 16, sends: true });
  const started = [
    ...(await Promise.all(settings.map((setting) => startTower(bench, setting)))),
    ...(await Promise.all(['floor', 'graphile', 'dbos'].map(peer))),
  ];
  await setTimeout(settleMs);
  const before = started.map(({ pid }) => cpuMsOf(pid));
  const ms = await msOf(() => setTimeout(bench.sized(10_000)));
  const rows = [
    ['Layover', ...readiness(onServer)],
    ['Layover, embedded', ...readiness(embedded)],
    ...['Floor', 'graphile-worker', 'DBOS, polling each ms'].map((name) => [name, '', '']),
  ];
  printTable(
    `Idle, from ${settleMs / 1000} s after the start.`,
    ['', 'First start ms', 'Later starts ms', 'MB', '% of a core'],
    started.map(({ pid }, index) => [
      ...(rows[index] ?? []),
      megabytesOf(pid, 'VmRSS'),
      ((cpuMsOf(pid) - (before[index] as number)) / ms) * 100,
    ]),
  );
  for (const each of started) await each[Symbol.asyncDispose]();
  await commands(bench, factory);
}
