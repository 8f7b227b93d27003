import { parseDefinition } from '@layover/config';
import type { Db } from '@layover/db';
import { factories, flights, itineraries, runs, spend, tasks, versions } from '@layover/db/schema';
import { and, type Column, eq, gt, or, sql } from 'drizzle-orm';
import type { Factory, Itinerary } from './state.ts';
import type { World } from './world.ts';

/** One parameter however long the list, so that the statement is prepared once. */
export const isAmong = (column: Column, values: string[]) =>
  sql`${column} = any(${sql.param(values)}::text[])`;

export async function loadDefinitions(db: Db, world: World, versionIds: (string | null)[]): Promise<void> {
  const missing = [...new Set(versionIds)].filter(
    (id): id is string => id !== null && !world.definitions.has(id),
  );
  if (missing.length === 0) return;
  for (const { id, dir, main, files } of await db
    .select()
    .from(versions)
    .where(isAmong(versions.id, missing))) {
    world.definitions.set(id, parseDefinition({ dir, main, files }));
  }
}

async function fetchItineraries(db: Db, ids: string[]): Promise<Itinerary[]> {
  const [rows, taskRows, flightRows, runRows] = await Promise.all([
    db.select().from(itineraries).where(isAmong(itineraries.id, ids)),
    db.select().from(tasks).where(isAmong(tasks.itineraryId, ids)),
    db.select().from(flights).where(isAmong(flights.itineraryId, ids)),
    db.select().from(runs).where(isAmong(runs.itineraryId, ids)),
  ]);
  const byId = new Map(
    rows.map((row): [string, Itinerary] => [row.id, { ...row, tasks: [], flights: [], runs: [] }]),
  );
  const owner = (row: { itineraryId: string }) => byId.get(row.itineraryId) as Itinerary;
  for (const task of taskRows) owner(task).tasks[task.ordinal] = task;
  for (const flight of flightRows) owner(flight).flights[flight.ordinal] = flight;
  for (const run of runRows) owner(run).runs[run.ordinal] = run;
  return [...byId.values()];
}

/** Puts itineraries in the World, with the roots and versions that they need. Returns every id it put there. */
export async function loadItineraries(db: Db, world: World, ids: string[]): Promise<string[]> {
  if (ids.length === 0) return [];
  const loaded = await fetchItineraries(db, ids);
  const present = new Set(loaded.map(({ id }) => id));
  const roots = loaded
    .map(({ rootId }) => rootId)
    .filter((id) => !present.has(id) && !world.itineraries.has(id));
  if (roots.length > 0) loaded.push(...(await fetchItineraries(db, roots)));
  const users = loaded.flatMap((itinerary) => [
    itinerary,
    ...itinerary.runs,
    ...itinerary.flights.flatMap(({ opening }) => opening?.trigger ?? []),
  ]);
  await loadDefinitions(
    db,
    world,
    users.map(({ versionId }) => versionId),
  );
  for (const itinerary of loaded) world.put(itinerary);
  return loaded.map(({ id }) => id);
}

/** Brings a factory's spend up to date: the buckets in its window that changed after `since`. */
export async function loadSpend(
  db: Db,
  world: World,
  factory: Factory,
  now: number,
  since = 0,
): Promise<void> {
  if (factory.versionId === null) return;
  const windowStart = now - world.definitionOf(factory).reserve.windowMs;
  const changed = await db
    .select()
    .from(spend)
    .where(and(eq(spend.factory, factory.name), gt(spend.at, windowStart), gt(spend.revision, since)));
  const buckets = new Map(
    [...factory.spend, ...changed].map((bucket) => [`${bucket.at} ${bucket.pipeline}`, bucket]),
  );
  factory.spend = [...buckets.values()].filter(({ at }) => at > windowStart).sort((a, b) => a.at - b.at);
}

export interface Changed {
  itineraries: string[];
  factories: string[];
}

/**
 * Catches a World up with what other Towers have stored. An empty one gets everything that is open.
 * It also names the itineraries that ended after the revision `announced`, which a discarded World had reached.
 */
export async function refresh(db: Db, world: World, now: number, announced = 0): Promise<Changed> {
  const since = world.revision;
  const rows = await db.select().from(factories).where(gt(factories.revision, since));
  await loadDefinitions(
    db,
    world,
    rows.map(({ versionId }) => versionId),
  );
  for (const row of rows) {
    const earlier = world.factories.get(row.name);
    const factory = { ...row, spend: earlier?.spend ?? [] };
    // Another version may have a longer window.
    await loadSpend(db, world, factory, now, earlier?.versionId === row.versionId ? since : 0);
    world.factories.set(row.name, factory);
  }
  const changed = await db
    .select({ id: itineraries.id, open: itineraries.open })
    .from(itineraries)
    .where(
      or(
        since === 0 ? sql`${itineraries.open}` : undefined,
        since || announced ? gt(itineraries.revision, since || announced) : undefined,
      ),
    );
  const wanted = changed.filter(({ id, open }) => open || world.itineraries.has(id));
  for (const id of await loadItineraries(
    db,
    world,
    wanted.map(({ id }) => id),
  ))
    world.release(id);
  return { itineraries: changed.map(({ id }) => id), factories: rows.map(({ name }) => name) };
}
