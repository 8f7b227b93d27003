import { isDeepStrictEqual } from 'node:util';
import type * as schema from '@layover/db/schema';
import { newId, sha256 } from '../ids.ts';
import { trigramsOf } from '../itineraries/trigrams.ts';
import type {
  Concern,
  Factory,
  FactoryRow,
  Flight,
  GroundStop,
  Itinerary,
  ItineraryRow,
  Run,
  Spend,
  Task,
} from './state.ts';
import { include, type World } from './world.ts';

export type Chunk = typeof schema.transcriptChunks.$inferSelect;

/** What a turn writes besides the World's own rows. The rules never read these back. */
export interface Records {
  bodies: (typeof schema.bodies.$inferSelect)[];
  bodyCopies: { id: string; fromRootId: string; toRootId: string }[];
  chunks: Chunk[];
  titles: (typeof schema.titleTrigrams.$inferSelect)[];
  reports: (typeof schema.reports.$inferSelect)[];
  audit: (typeof schema.audit.$inferSelect)[];
  ticks: (typeof schema.scheduleTicks.$inferSelect)[];
  costs: (typeof schema.dailyCosts.$inferSelect)[];
  inbox: ({ raise: Concern } | { settle: string })[];
  /** Help requests that some work has stopped waiting for. Each is settled if no other work does. */
  unawaited: string[];
}

const differs = <Row extends object>(row: Row, patch: Partial<Row>): boolean =>
  Object.entries(patch).some(([key, value]) => !isDeepStrictEqual(row[key as keyof Row], value));

/**
 * One moment of decisions. The rules change the World only through it, and it remembers what they
 * changed so that one transaction can store that. A rule refuses before it changes anything.
 */
export class Turn {
  readonly factories = new Set<Factory>();
  readonly itineraries = new Set<Itinerary>();
  readonly tasks = new Set<Task>();
  readonly flights = new Set<Flight>();
  readonly runs = new Set<Run>();
  readonly spend = new Set<Spend>();
  readonly records: Records = {
    bodies: [],
    bodyCopies: [],
    chunks: [],
    titles: [],
    reports: [],
    audit: [],
    ticks: [],
    costs: [],
    inbox: [],
    unawaited: [],
  };
  /** What `conclude` has to look at again. */
  readonly toReview = new Set<Itinerary>();
  readonly factoriesToReview = new Set<Factory>();
  /** The itineraries that this turn opened or moved to another state. */
  readonly moved = new Set<Itinerary>();
  readonly ended: Run[] = [];
  #changes = 0;

  constructor(
    readonly world: World,
    readonly now: number,
    readonly id: (prefix: string) => string = newId,
  ) {}

  /** Grows with every change, so that a caller can tell whether a rule made any. */
  get changes(): number {
    return Object.values(this.records).reduce((total, list) => total + list.length, this.#changes);
  }

  setGroundStop(groundStop: GroundStop | null): void {
    this.world.groundStop = groundStop;
    this.#changes++;
  }

  addFactory(factory: Factory): void {
    this.world.factories.set(factory.name, factory);
    this.touchFactory(factory);
  }

  setFactory(factory: Factory, patch: Partial<FactoryRow>): void {
    if (differs(factory, patch)) this.touchFactory(Object.assign(factory, patch));
  }

  setSpend(factory: Factory, bucket: Spend, charged: number): void {
    this.spend.add(Object.assign(bucket, { charged }));
    this.touchFactory(factory);
  }

  addItinerary(itinerary: Itinerary): void {
    this.world.put(itinerary);
    this.moved.add(this.touch(itinerary.id));
    this.records.titles.push({ itineraryId: itinerary.id, trigrams: trigramsOf(itinerary.title) });
  }

  setItinerary(itinerary: Itinerary, patch: Partial<ItineraryRow>): void {
    if (!differs(itinerary, patch)) return;
    if (patch.state && patch.state !== itinerary.state) this.moved.add(itinerary);
    // Lanes are keyed by version.
    if (patch.versionId) this.world.index(itinerary, false);
    Object.assign(this.touch(itinerary.id), patch);
    if (patch.versionId) this.world.index(itinerary, true);
    include(this.world.timed, itinerary, itinerary.wakeAt !== null);
  }

  addTask(task: Task): void {
    const itinerary = this.touch(task.itineraryId);
    itinerary.tasks.push(task);
    this.world.indexTask(itinerary, task, true);
    this.tasks.add(task);
  }

  setTask(task: Task, patch: Partial<Task>): void {
    if (!differs(task, patch)) return;
    const itinerary = this.touch(task.itineraryId);
    this.world.indexTask(itinerary, task, false);
    this.tasks.add(Object.assign(task, patch));
    this.world.indexTask(itinerary, task, true);
  }

  addFlight(flight: Flight): void {
    const itinerary = this.touch(flight.itineraryId);
    itinerary.flights.push(flight);
    this.world.indexTopic(itinerary, flight.topic, true);
    this.flights.add(flight);
  }

  setFlight(flight: Flight, patch: Partial<Flight>): void {
    if (!differs(flight, patch)) return;
    this.touch(flight.itineraryId);
    this.flights.add(Object.assign(flight, patch));
  }

  addRun(run: Run): void {
    this.touch(run.itineraryId).runs.push(run);
    this.world.indexRun(run, true);
    this.runs.add(run);
  }

  setRun(run: Run, patch: Partial<Run>): void {
    if (!differs(run, patch)) return;
    this.touch(run.itineraryId);
    this.runs.add(Object.assign(run, patch));
    this.world.indexRun(run, true);
  }

  /** Stores a text for an itinerary and all that follow from it. Returns its id. */
  keep({ rootId }: { rootId: string }, text: string): string {
    const id = sha256(text);
    this.records.bodies.push({ rootId, id, text });
    return id;
  }

  reviewAllOf(factory: Factory): void {
    this.factoriesToReview.add(factory);
    for (const itinerary of this.world.itinerariesOf(factory.name)) this.toReview.add(itinerary);
  }

  /** Marks an itinerary as changed, which is how those who watch it come to know. */
  touch(itineraryId: string): Itinerary {
    const itinerary = this.world.itinerary(itineraryId);
    this.#changes++;
    this.itineraries.add(itinerary);
    this.toReview.add(itinerary);
    return itinerary;
  }

  /** Likewise for a factory. */
  touchFactory(factory: Factory): void {
    this.#changes++;
    this.factories.add(factory);
    this.factoriesToReview.add(factory);
  }
}
