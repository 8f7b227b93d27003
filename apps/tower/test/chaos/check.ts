import { existsSync, readFileSync } from 'node:fs';
import { openDatabase, rows } from '@layover/db';
import { sql } from 'drizzle-orm';
import { transcriptPath } from '../../src/runs/folder.ts';
import type { Cluster } from './cluster.ts';

/** Millionths of a dollar in one step of an agent. */
const stepCost = 1000;
/** A Tower that wakes has to learn that its run was taken, and only then can it end the process. */
const wakingMs = 3000;

async function readTables({ postgres, towers }: Cluster) {
  const database = await openDatabase({
    url: postgres?.url,
    dataDir: towers[0]!.setting.dataDir,
    log: () => {},
  });
  const all = (table: string) => rows<any>(database.db, sql.raw(`select * from ${table}`));
  const names = [
    'itineraries',
    'runs',
    'flights',
    'bodies',
    'reports',
    'inbox',
    'spend',
    'daily_costs',
  ] as const;
  const tables = await Promise.all(names.map(all));
  await database.close();
  return Object.fromEntries(names.map((name, index) => [name, tables[index]])) as Record<
    (typeof names)[number],
    any[]
  >;
}

function groupBy(items: any[], keyOf: (item: any) => string): Map<string, any[]> {
  const groups = new Map<string, any[]>();
  for (const item of items) groups.set(keyOf(item), [...(groups.get(keyOf(item)) ?? []), item]);
  return groups;
}

const total = (items: any[], field: string): number => items.reduce((sum, item) => sum + item[field], 0);

/** Compares what agents and people saw with the tables, by plain SQL and none of the engine's code. */
export async function check(cluster: Cluster, stillAlive: number[]) {
  const db = await readTables(cluster);
  const byType = groupBy(cluster.journal(), ({ type }) => type);
  const seen = (type: string) => byType.get(type) ?? [];
  const itineraries = new Map(db.itineraries.map((row) => [row.id, row]));
  const flights = new Map(db.flights.map((row) => [row.id, row]));
  const texts = new Map(db.bodies.map(({ id, text }) => [id, text]));
  const runsOfTask = groupBy(db.runs, (run) => `${run.itinerary_id} ${run.task}`);
  const stepsOfRun = groupBy(seen('spent'), ({ run }) => run);
  const isCancelled = (id: string) => itineraries.get(id)?.state === 'cancelled';
  const towerOf = (run: any) => cluster.towers.find(({ id }) => id === run.tower_id);

  function stepsInTranscript(run: any): number {
    const path = towerOf(run) && transcriptPath(towerOf(run)!.setting.dataDir, run.id);
    return path && existsSync(path) ? (readFileSync(path, 'utf8').match(/"usd":0.001}/g)?.length ?? 0) : 0;
  }
  const stepsSpent = (run: any) => stepsOfRun.get(run.id)?.length ?? 0;
  const mayLiveUntil = (run: any): number => {
    const freeze = towerOf(run)?.frozen.find(([from, to]) => from <= run.ended_at && run.ended_at <= to);
    return freeze ? freeze[1] + wakingMs : +run.ended_at;
  };

  const faultsByPromise: Record<string, unknown[]> = {
    'no lost flights': [
      ...seen('triggered').filter(({ itineraryId }) => !itineraries.has(itineraryId)),
      ...seen('sent').filter(({ flight: id, to, body }) => {
        const flight = flights.get(id);
        if (flight?.to_agent !== to || texts.get(flight.body_id) !== body) return true;
        const received = seen('start').some((start) => start.agent === to && start.bodies.includes(body));
        return !received && !isCancelled(flight.itinerary_id);
      }),
      ...seen('reported').filter(({ run }) => !db.reports.some(({ headline }) => headline === run)),
      ...seen('steered').filter(
        ({ text, itineraryId }) =>
          !isCancelled(itineraryId) && !seen('start').some(({ steers }) => steers.includes(text)),
      ),
    ],
    'no doubled work': [
      ...groupBy(
        db.flights,
        (flight) => `${flight.itinerary_id} ${flight.from_agent} ${flight.to_agent}`,
      ).values(),
    ].filter((same) => same.length > 1),
    'no work with two valid tokens': [
      ...seen('probe').filter(({ valid }) => valid),
      ...db.runs.filter(({ token_hash }) => token_hash !== null),
      ...[...runsOfTask.values()].filter((runs) =>
        runs.some((a) => runs.some((b) => a.ordinal < b.ordinal && !(a.ended_at <= b.created_at))),
      ),
    ],
    'no process outliving its settlement': [
      ...stillAlive,
      ...db.runs.filter((run) => (cluster.census.lastSeen.get(run.id) ?? 0) > mayLiveUntil(run)),
    ],
    'no silent stalls': db.itineraries.filter(({ state }) => state !== 'finished' && state !== 'cancelled'),
    'no cancelled work revived': seen('cancelled').filter(
      ({ itineraryId, at }) =>
        !isCancelled(itineraryId) ||
        db.runs.some((run) => run.itinerary_id === itineraryId && run.created_at > at),
    ),
    'no spend forgotten': [
      ...db.runs.filter((run) => run.cost < stepsInTranscript(run) * stepCost || run.charged < run.cost),
      // Only a Tower's death can leave a line unread. An agent may die between printing one and noting it.
      ...db.runs.filter((run) => !run.detail.includes('went away') && run.cost < stepsSpent(run) * stepCost),
      ...db.runs.filter((run) => run.cost > (stepsSpent(run) + 1) * stepCost),
      ...[total(db.spend, 'charged'), total(db.daily_costs, 'charged')].filter(
        (sum) => sum !== total(db.runs, 'charged'),
      ),
      ...[total(db.itineraries, 'cost'), total(db.daily_costs, 'cost')].filter(
        (sum) => sum !== total(db.runs, 'cost'),
      ),
    ],
  };

  const figures = {
    itineraries: db.itineraries.length,
    runs: db.runs.length,
    'runs interrupted': db.runs.filter(({ status }) => status === 'interrupted').length,
    'acknowledged sends': seen('sent').length,
    'old tokens tried': seen('probe').length,
    cancellations: seen('cancelled').length,
    steers: seen('steered').length,
    'help requests answered': seen('helped').length,
    'steps spent': seen('spent').length,
    'steps that a dying Tower never read': db.runs.reduce(
      (sum, run) => sum + Math.max(0, stepsSpent(run) - run.cost / stepCost),
      0,
    ),
  };
  return { faultsByPromise, figures };
}
