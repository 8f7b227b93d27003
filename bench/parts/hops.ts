import { type Bench, newFolder } from '../support/bench.ts';
import { type Engine, handOffs, runChains, startLayover, startPeer } from '../support/chains.ts';
import { interleaved, median, printTable, spread, times } from '../support/figures.ts';
import { cpuMsOf } from '../support/usage.ts';

const rounds = 2;

interface Contestant {
  name: string;
  start(slots: number, databaseUrl: string): Promise<Engine>;
  /** With no send, there is no send to time. */
  sendless?: boolean;
  /** Slow enough that fewer steps tell as much. */
  slow?: boolean;
}

function contestants(bench: Bench, against?: string): Contestant[] {
  const peers = (sends: boolean) =>
    Object.entries({ floor: 'Floor', graphile: 'graphile-worker', dbos: 'DBOS' }).map(
      ([file, name]): Contestant => ({
        name: sends ? name : `${name}, no send`,
        sendless: !sends,
        start: (slots, databaseUrl) => startPeer(file, { databaseUrl, slots, sends }),
      }),
    );
  const layover = (name: string, setting: object, slow = false): Contestant => ({
    name,
    slow,
    start: (slots, databaseUrl) => startLayover(bench, slots, { databaseUrl, ...setting }),
  });
  return [
    ...peers(true),
    layover('Layover', {}),
    ...(against ? [layover('Other build', { command: against })] : []),
    layover('Layover, confined', { confined: true }, true),
    layover('Layover, embedded', { databaseUrl: undefined, dataDir: newFolder() }, true),
    ...peers(false).slice(-1),
  ].filter(({ name }) => bench.wants(name));
}

async function underLoad({ server }: Bench, engine: Engine, chains: number) {
  const [postgresUsed, cpuBefore] = [await server.meter(), cpuMsOf(engine.pid)];
  const steps = (await runChains(engine, chains)).flat();
  const cpuMs = cpuMsOf(engine.pid) - cpuBefore;
  const postgres = await postgresUsed();
  const ms =
    Math.max(...steps.map(({ exited }) => exited)) - Math.min(...steps.map(({ started }) => started));
  return {
    perSecond: (steps.length / ms) * 1000,
    cpuMs: cpuMs / steps.length,
    postgresMs: postgres.cpuMs / steps.length,
    commits: postgres.commits / steps.length,
  };
}

async function measure(bench: Bench, { start, sendless, slow }: Contestant) {
  const sized = (full: number) => bench.sized(slow ? full / 3 : full);
  const databaseUrl = await bench.server.newDatabase();
  async function warm<T>(slots: number, work: (engine: Engine) => Promise<T>): Promise<T> {
    await using engine = await start(slots, databaseUrl);
    await runChains(engine, sized(slots === 1 ? 20 : 50));
    return await work(engine);
  }
  const wide = await warm(16, async (engine) => ({
    ...(await underLoad(bench, engine, sized(100))),
    send: sendless ? [] : await handOffs(engine, sized(15), 'sent'),
  }));
  return { ...wide, exit: await warm(1, (engine) => handOffs(engine, sized(15), 'exited')) };
}

/** Hand-off and throughput beside the peers. Each is started afresh for each round, and runs alone. */
export async function hops(bench: Bench, against?: string): Promise<void> {
  const field = contestants(bench, against);
  const results = (await interleaved(rounds, field, (each) => measure(bench, each))).map((samples, index) => {
    const mean = (name: 'perSecond' | 'cpuMs' | 'postgresMs' | 'commits') =>
      samples.reduce((total, sample) => total + sample[name], 0) / rounds;
    return {
      name: (field[index] as Contestant).name,
      send: samples.flatMap(({ send }) => send),
      exit: samples.flatMap(({ exit }) => exit),
      perSecond: mean('perSecond'),
      costs: [mean('cpuMs'), mean('postgresMs'), mean('commits')],
    };
  });
  const dbos = results.find(({ name }) => name === 'DBOS');
  const better = (ratio: number) => (Number.isNaN(ratio) ? '' : ` (${times(ratio)})`);
  const gap = (own: number[], base: number[] = []) =>
    own.length === 0 ? '' : spread(own) + better(median(base) / median(own));
  printTable(
    'Hops. In brackets, how many times as good as DBOS. The last three columns are per step, 16 at once.',
    [
      '',
      'Send to start, p50 / p99 ms',
      'Exit to start, p50 / p99 ms',
      'Steps/s',
      'Own CPU ms',
      'Server CPU ms',
      'Server commits',
    ],
    results.map(({ name, send, exit, perSecond, costs }) => [
      name,
      gap(send, dbos?.send),
      gap(exit, dbos?.exit),
      perSecond.toFixed() + better(perSecond / (dbos?.perSecond ?? Number.NaN)),
      ...costs,
    ]),
  );
}
