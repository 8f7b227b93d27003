import type { Db } from '@layover/db';
import { flights, runs } from '@layover/db/schema';
import { eq } from 'drizzle-orm';
import type { Transaction } from '../engine/engine.ts';
import { type Flight, type Itinerary, must, type Run } from '../engine/state.ts';
import { LayoverError } from '../errors.ts';
import { clip } from '../text.ts';

export const notFound = (what: string, id: string): LayoverError =>
  new LayoverError(
    'not_found',
    what === 'run' && /^itn_\w{1,40}$/.test(id)
      ? `${id} names an itinerary, and this takes one of its runs. \`layover show ${id}\` lists them.`
      : `There is no ${what} "${clip(id, 80)}". \`layover list\` and \`layover show\` give the ids.`,
  );

/** The id of the itinerary that a run, a flight or a Layover belongs to. An itinerary's own is itself. */
export async function itineraryIdOf(db: Db, id: string): Promise<string> {
  if (id.startsWith('itn_')) return id;
  const table = id.startsWith('run_') ? runs : flights;
  const [row] = await db.select({ id: table.itineraryId }).from(table).where(eq(table.id, id));
  if (!row) throw notFound(table === runs ? 'run' : 'itinerary, run or flight', id);
  return row.id;
}

export async function findItinerary({ tx, load }: Transaction, id: string): Promise<Itinerary> {
  const [itinerary] = await load([await itineraryIdOf(tx, id)]);
  if (!itinerary) throw notFound('itinerary', id);
  return itinerary;
}

export async function findRun(transaction: Transaction, id: string): Promise<Run> {
  if (!id.startsWith('run_')) throw notFound('run', id);
  return must(
    (await findItinerary(transaction, id)).runs.find((run) => run.id === id),
    'run',
  );
}

export async function findFlight(transaction: Transaction, id: string): Promise<Flight> {
  const flight = (await findItinerary(transaction, id)).flights.find((each) => each.id === id);
  if (!flight) throw notFound('flight', id);
  return flight;
}
