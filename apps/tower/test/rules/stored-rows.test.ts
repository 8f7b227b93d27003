import { hashSource } from '@layover/config';
import { type Db, openDatabase } from '@layover/db';
import * as schema from '@layover/db/schema';
import { createTestDatabase, type DatabaseKind, describeEachDatabase } from '@layover/db/testing';
import { isNull } from 'drizzle-orm';
import { expect, test, vi } from 'vitest';
import { Engine, type Transaction } from '../../src/engine/engine.ts';
import { loadDefinitions, loadItineraries, loadSpend } from '../../src/engine/load.ts';
import type { Turn } from '../../src/engine/turn.ts';
import { World } from '../../src/engine/world.ts';
import { activate, ensureFactory } from '../../src/factories/activate.rules.ts';
import { cancelFlight } from '../../src/itineraries/close.rules.ts';
import { trigger } from '../../src/itineraries/trigger.rules.ts';
import { agents, countingIds, Desk } from './support/desk.ts';
import type { Event } from './support/events.ts';
import { Random } from './support/random.ts';
import { attempt, Simulation, type Step } from './support/simulation.ts';
import type { Store } from './support/store.ts';
import { total, Witness } from './support/witness.ts';

const ids = vi.hoisted(() => ({ next: (prefix: string) => prefix }));
vi.mock('../../src/ids.ts', async (original) => ({
  ...(await original<object>()),
  newId: (prefix: string) => ids.next(prefix),
}));

async function open(kind: DatabaseKind) {
  const place = await createTestDatabase(kind);
  const { db, close } = await openDatabase({ ...place, log: () => {} });
  return { db, [Symbol.asyncDispose]: () => close().then(() => place[Symbol.asyncDispose]()) };
}

async function reset(db: Db, { definitions }: Pick<Store, 'definitions'>): Promise<void> {
  const { engine, inbox, itineraries, factories, versions, spend, dailyCosts, scheduleTicks } = schema;
  for (const table of [engine, inbox, itineraries, factories, versions, spend, dailyCosts, scheduleTicks])
    await db.delete(table);
  await db.insert(engine).values({ id: 1, revision: 0 });
  for (const [id, { source }] of definitions) {
    await db
      .insert(versions)
      .values({ ...source, id, factory: 'f', hash: hashSource(source), author: 'ann', createdAt: 0 });
  }
  ids.next = countingIds();
}

async function take({ turn, tx, load }: Transaction, { pushes, events }: Step): Promise<void> {
  if (pushes) {
    await loadDefinitions(tx, turn.world, [pushes]);
    activate(turn, ensureFactory(turn, 'f'), pushes);
    await loadSpend(tx, turn.world, turn.world.factory('f'), turn.now);
  }
  for (const event of events) {
    await load(event.needs ?? []);
    attempt(event, turn, new Witness());
  }
}

/** Engines take turns at random, and now and then one is restarted. */
async function replay(db: Db, { seed, steps }: Simulation, count: number): Promise<void> {
  const { chance, int } = new Random(seed);
  let step: Step;
  const start = () =>
    new Engine({ db, now: () => step.now, admits: () => step.admits, beforeSave: async () => undefined });
  const engines = Array.from({ length: count }, start);
  for (step of steps) {
    const index = int(0, count - 1);
    if (chance(0.1)) engines[index] = start();
    await engines[index].transact((transaction) => take(transaction, step));
  }
}

async function expectStored(db: Db, store: Store): Promise<void> {
  const plain = (rows: object[]) => rows.map((row) => ({ ...row, revision: 0 }));
  const world = new World();
  const stored = await db.select().from(schema.itineraries).orderBy(schema.itineraries.id);
  await loadItineraries(
    db,
    world,
    stored.map(({ id }) => id),
  );
  expect(plain(stored.map(({ id }) => world.itinerary(id)))).toEqual(store.all);
  expect(plain(await db.select().from(schema.factories))).toEqual([store.factory]);
  expect(new Set(plain(await db.select().from(schema.spend)))).toEqual(new Set(store.spend.values()));
  const inbox = await db.select().from(schema.inbox).where(isNull(schema.inbox.settledAt));
  expect(inbox.map(({ key }) => key).sort()).toEqual([...store.inbox.keys()].sort());
  const costs = await db.select().from(schema.dailyCosts);
  for (const column of ['runs', 'unreportedRuns', 'cost', 'charged'] as const) {
    expect(total(costs, (row) => row[column])).toBe(total(store.costs, (row) => row[column]));
  }
}

describeEachDatabase('random histories replayed through the Engine', (kind) => {
  test('leave the rows that the pure rules gave', async () => {
    await using database = await open(kind);
    const [seeds, engines] = kind === 'server' ? [12, 2] : [3, 1];
    for (let seed = 0; seed < seeds; seed++) {
      const simulation = new Simulation(seed).play(80);
      await reset(database.db, simulation.store);
      await replay(database.db, simulation, engines);
      await expectStored(database.db, simulation.store);
    }
  });

  test("an event's version is loaded with it, though nothing else uses that version", async () => {
    await using database = await open(kind);
    const { db } = database;
    const desk = new Desk(agents('a'));
    for (const name of ['b', 'c']) desk.push(agents(`a ${name}`));
    await reset(db, desk.world);
    const restarted = (step: Partial<Step>) =>
      new Engine({
        db,
        now: () => desk.now,
        admits: () => false,
        beforeSave: async () => undefined,
      }).transact((transaction) => take(transaction, { now: desk.now, admits: false, events: [], ...step }));
    const onTopic = { name: 'a', body: 'Go.', topic: 'x', origin: 'trigger', by: 'ann' } as const;
    const events: Event[] = [
      { name: 'trigger', apply: (turn) => trigger(turn, turn.world.factory('f'), onTopic) },
    ];
    for (const pushes of ['ver_000001', 'ver_000002']) await restarted({ pushes, events });
    await restarted({ pushes: 'ver_000003' });
    const apply = (turn: Turn) => cancelFlight(turn, turn.world.itinerary('itn_000001').flights[0], 'ann');
    await restarted({ events: [{ name: 'cancel', apply }] });
    const rows = await db.select().from(schema.itineraries).orderBy(schema.itineraries.id);
    expect(rows.map(({ versionId, state }) => `${versionId} ${state}`)).toEqual([
      'ver_000001 cancelled',
      'ver_000002 working',
    ]);
  });
});
