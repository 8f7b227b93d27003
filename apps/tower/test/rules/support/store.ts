import type { Definition } from '@layover/config';
import type { Concern, FactoryRow, GroundStop, Itinerary, Spend } from '../../../src/engine/state.ts';
import type { Records, Turn } from '../../../src/engine/turn.ts';
import { World } from '../../../src/engine/world.ts';

const copies = <Row>(rows: Row[]) => rows.map((row) => ({ ...row }));

/** The rows that the database would hold. It learns only what each turn says that it changed. */
export class Store {
  factory!: FactoryRow;
  groundStop: GroundStop | null = null;
  readonly definitions = new Map<string, Definition>();
  readonly itineraries = new Map<string, Itinerary>();
  readonly spend = new Map<string, Spend>();
  readonly costs: Records['costs'] = [];
  /** The open items, by key. */
  readonly inbox = new Map<string, Concern>();

  get all(): Itinerary[] {
    return [...this.itineraries.values()];
  }

  save(turn: Turn): void {
    this.groundStop = turn.world.groundStop;
    for (const { spend: _, ...row } of turn.factories) this.factory = row;
    for (const bucket of turn.spend) this.spend.set(`${bucket.at} ${bucket.pipeline}`, { ...bucket });
    for (const itinerary of turn.itineraries) {
      const { tasks = [], flights = [], runs = [] } = this.itineraries.get(itinerary.id) ?? {};
      this.itineraries.set(itinerary.id, {
        ...itinerary,
        tasks: [...tasks],
        flights: [...flights],
        runs: [...runs],
      });
    }
    for (const list of ['tasks', 'flights', 'runs'] as const) {
      for (const row of turn[list]) this.itineraries.get(row.itineraryId)![list][row.ordinal] = { ...row };
    }
    this.costs.push(...turn.records.costs);
    for (const change of turn.records.inbox) {
      if ('settle' in change) this.inbox.delete(change.settle);
      else this.inbox.set(change.raise.key, change.raise);
    }
    for (const key of turn.records.unawaited) {
      if (!this.all.some(({ tasks }) => tasks.some(({ helpKey }) => helpKey === key))) this.inbox.delete(key);
    }
  }

  load(world: World, ids: string[]): void {
    for (const id of ids) {
      if (world.itineraries.has(id)) continue;
      const row = this.itineraries.get(id)!;
      world.put({ ...row, tasks: copies(row.tasks), flights: copies(row.flights), runs: copies(row.runs) });
      this.load(world, [row.rootId]);
    }
  }

  loadSpend(world: World): void {
    world.factory('f').spend = copies([...this.spend.values()]).sort((a, b) => a.at - b.at);
  }

  /** The World of a Tower that has just started. A database promises no order, so the newest come first. */
  reload({ closedToo = false } = {}): World {
    const world = new World();
    world.groundStop = this.groundStop;
    for (const [id, definition] of this.definitions) world.definitions.set(id, definition);
    world.factories.set('f', { ...this.factory, spend: [] });
    this.loadSpend(world);
    this.load(world, this.all.flatMap(({ id, open }) => (open || closedToo ? id : [])).reverse());
    return world;
  }
}
