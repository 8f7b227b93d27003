import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import type { Client } from '../../apps/tower/src/api/client.ts';
import { type Bench, inBench, newFolder } from '../support/bench.ts';
import { handOffs, runChains, startLayover } from '../support/chains.ts';
import { figure, interleaved, median, msOf, percentile, printTable, times } from '../support/figures.ts';
import { seedHistory } from '../support/seed.ts';
import { repeat } from '../support/tower.ts';

type Layover = Awaited<ReturnType<typeof startLayover>>;

/** A kept history is of use only to the schema and the seed that made it. */
const edition = createHash('sha256')
  .update(readFileSync(inBench('../drizzle/meta/_journal.json')))
  .update(readFileSync(inBench('support/seed.ts')))
  .digest('hex')
  .slice(0, 8);

async function withHistory(bench: Bench, kind: string, runs: number): Promise<Layover> {
  const dataDir = newFolder();
  const seed = (databaseUrl?: string) => seedHistory(bench, { databaseUrl, dataDir }, runs);
  const databaseUrl =
    kind === 'server'
      ? await bench.server.keptDatabase(`bench_history_${runs}_${edition}`, seed)
      : await seed().then(() => undefined);
  return startLayover(bench, 16, { databaseUrl, dataDir });
}

/** Every query whose tables grow with history. Those that take an id are asked about one of the oldest. */
async function queriesOf(api: Client): Promise<Record<string, () => Promise<unknown>>> {
  const cursor = 'itn_00000090';
  const id = (await api.itineraries.list.query({ cursor })).items[0]?.id ?? '';
  const { runs, flights } = await api.itineraries.show.query({ id });
  const run = { id: runs[0]?.id ?? '' };
  return {
    'itineraries.list': () => api.itineraries.list.query(),
    'itineraries.list, a late page': () => api.itineraries.list.query({ cursor }),
    'itineraries.list, by state': () => api.itineraries.list.query({ state: 'failed', limit: 5 }),
    'itineraries.list, by a state that none has': () => api.itineraries.list.query({ state: 'stalled' }),
    'itineraries.list, by pipeline': () => api.itineraries.list.query({ pipeline: 'nightly' }),
    'itineraries.list, by root': () => api.itineraries.list.query({ rootId: id }),
    'itineraries.list, search for a common word': () => api.itineraries.list.query({ search: 'issue' }),
    'itineraries.list, search for one title': () => api.itineraries.list.query({ search: 'a1d0c6e8' }),
    'itineraries.list, search in vain': () => api.itineraries.list.query({ search: 'zeppelin' }),
    'itineraries.show': () => api.itineraries.show.query({ id }),
    'itineraries.flightBody': () => api.itineraries.flightBody.query({ id: flights[0]?.id ?? '' }),
    'runs.list': () => api.runs.list.query({ agent: 'ping' }),
    'runs.show': () => api.runs.show.query(run),
    'runs.payload': () => api.runs.payload.query(run),
    'runs.transcript': () => api.runs.transcript.query(run),
    'runs.diff': () => api.runs.diff.query(run),
    'inbox.list': () => api.inbox.list.query(),
    'inbox.list, settled': () => api.inbox.list.query({ settled: true, limit: 5 }),
    'inbox.list, settled, of a rare kind': () => api.inbox.list.query({ settled: true, kind: 'help' }),
    'factories.status': () => api.factories.status.query(),
    'factories.costs, a year by day': () => api.factories.costs.query({ days: 365 }),
    'factories.ticks': () => api.factories.ticks.query(),
    'audit.list': () => api.audit.list.query(),
    'audit.list, by subject': () => api.audit.list.query({ subject: id }),
    'agents.list': () => api.agents.list.query(),
  };
}

function comparison(name: string, [small = [], large = []]: number[][]) {
  const both = (ms: number[]) => `${figure(median(ms))} / ${figure(percentile(ms, 0.95))}`;
  return [name, both(small), both(large), times(median(large) / median(small))];
}

async function compareHandOffs(bench: Bench, towers: Layover[]): Promise<number[][]> {
  const samples = await interleaved(bench.sized(15), towers, (tower) => handOffs(tower, 1, 'sent'));
  return samples.map((each) => each.flat());
}

async function compareHistories(bench: Bench, kind: string, runs: number): Promise<void> {
  await using small = await withHistory(bench, kind, 1000);
  await using large = await withHistory(bench, kind, runs);
  const towers = [small, large];
  for (const tower of towers) await runChains(tower, bench.sized(20));
  const rows = [comparison('Send to start', await compareHandOffs(bench, towers))];
  const queries = await Promise.all(towers.map(({ api }) => queriesOf(api)));
  for (const name of Object.keys(queries[0] ?? {})) {
    const samples = await interleaved(bench.sized(40), queries, (each) => msOf(() => each[name]?.()));
    rows.push(comparison(name.replace(/^[\w.]+/, '`$&`'), samples));
  }
  printTable(`History, ${kind}: p50 / p95 ms.`, ['', '1,000 runs', `${figure(runs)} runs`, 'Ratio'], rows);
}

async function compareQueues(bench: Bench, flights: number): Promise<void> {
  const start = async () => startLayover(bench, 16, { databaseUrl: await bench.server.newDatabase() });
  await using empty = await start();
  await using full = await start();
  await repeat(flights + 1, () => full.api.itineraries.trigger.mutate({ name: 'parked', body: 'Wait.' }));
  const towers = [empty, full];
  for (const tower of towers) await runChains(tower, bench.sized(30));
  const asks = await interleaved(bench.sized(40), towers, ({ api }) =>
    msOf(() => api.factories.status.query()),
  );
  printTable(
    'A backlog: p50 / p95 ms.',
    ['', 'None queued', `${figure(flights)} queued`, 'Ratio'],
    [
      comparison('Send to start', await compareHandOffs(bench, towers)),
      comparison('`factories.status`', asks),
    ],
  );
}

/** Hand-off and queries after a year, and behind a backlog. Two Towers are asked in turn. */
export async function history(bench: Bench): Promise<void> {
  if (bench.wants('server')) await compareHistories(bench, 'server', bench.sized(1_000_000));
  if (bench.wants('embedded')) await compareHistories(bench, 'embedded', bench.sized(100_000));
  if (bench.wants('backlog')) await compareQueues(bench, bench.sized(10_000));
}
