import type { Agent, Definition } from '@layover/config';
import { LayoverError } from '../errors.ts';
import { Lanes } from './lanes.ts';
import { ReserveLine } from './reserve-line.ts';
import { type Factory, type GroundStop, type Itinerary, isLive, must, type Run, type Task } from './state.ts';

/** What one factory has under way, kept up to date as rows change. */
export interface Activity {
  live: Set<Run>;
  queue: Lanes;
  heldByReserve: ReserveLine;
}

/** Everything that the rules decide from: the factories, and the itineraries that are open or asked for. */
export class World {
  revision = 0;
  groundStop: GroundStop | null = null;
  readonly factories = new Map<string, Factory>();
  readonly definitions = new Map<string, Definition>();
  readonly itineraries = new Map<string, Itinerary>();
  readonly liveRuns = new Map<string, Run>();
  /** The itineraries that have a deadline. */
  readonly timed = new Set<Itinerary>();
  readonly #activity = new Map<string, Activity>();
  readonly #descendants = new Map<string, Set<string>>();
  readonly #byTopic = new Map<string, Set<Itinerary>>();

  activity(factory: string): Activity {
    const activity = this.#activity.get(factory) ?? {
      live: new Set(),
      queue: new Lanes(),
      heldByReserve: new ReserveLine(),
    };
    this.#activity.set(factory, activity);
    return activity;
  }

  itinerary(id: string): Itinerary {
    return must(this.itineraries.get(id), `itinerary ${id}`);
  }

  itinerariesOf(factory: string): Itinerary[] {
    return [...this.itineraries.values()].filter((itinerary) => itinerary.factory === factory);
  }

  /** The itineraries that have a topic, or a flight with it. */
  withTopic(topic: string): Iterable<Itinerary> {
    return this.#byTopic.get(topic) ?? [];
  }

  factory(name: string): Factory {
    const factory = this.factories.get(name);
    if (factory) return factory;
    const known = [...this.factories.keys()].join(', ');
    const fix = known ? `This Tower serves: ${known}.` : 'Load one with `layover push`.';
    throw new LayoverError('not_found', `There is no factory named "${name}". ${fix}`);
  }

  /** An itinerary's or a run's own version, or a factory's active one. */
  definitionOf({ versionId }: { versionId: string | null }): Definition {
    if (versionId !== null) return must(this.definitions.get(versionId), `version ${versionId}`);
    throw new LayoverError(
      'conflict',
      'This factory has no active version yet. `layover inbox` shows what an admin has to approve.',
    );
  }

  agentOf(owner: { versionId: string }, name: string): Agent {
    return must(this.definitionOf(owner).agents.get(name), `agent ${name}`);
  }

  groundStopOver(factory: string): GroundStop | null {
    return this.groundStop ?? this.factory(factory).groundStop;
  }

  nextDeadline(): number {
    let next = Number.POSITIVE_INFINITY;
    for (const { wakeAt } of this.factories.values()) next = Math.min(next, wakeAt ?? next);
    for (const { wakeAt } of this.timed) next = Math.min(next, wakeAt ?? next);
    return next;
  }

  /** Adds an itinerary, or replaces an earlier copy of it. Its root has to be put here too. */
  put(itinerary: Itinerary): void {
    const earlier = this.itineraries.get(itinerary.id);
    if (earlier) this.index(earlier, false);
    this.itineraries.set(itinerary.id, itinerary);
    this.index(itinerary, true);
    if (itinerary.rootId === itinerary.id) return;
    const descendants = this.#descendants.get(itinerary.rootId) ?? new Set();
    this.#descendants.set(itinerary.rootId, descendants.add(itinerary.id));
  }

  /** Forgets an itinerary unless it is open, or is the root of one that is still here. */
  release(id: string): void {
    const itinerary = this.itineraries.get(id);
    if (!itinerary || itinerary.open || this.#descendants.has(id)) return;
    this.index(itinerary, false);
    this.itineraries.delete(id);
    const descendants = this.#descendants.get(itinerary.rootId);
    if (!descendants?.delete(id) || descendants.size > 0) return;
    this.#descendants.delete(itinerary.rootId);
    this.release(itinerary.rootId);
  }

  index(itinerary: Itinerary, present: boolean): void {
    include(this.timed, itinerary, present && itinerary.wakeAt !== null);
    for (const task of itinerary.tasks) this.indexTask(itinerary, task, present);
    for (const run of itinerary.runs) this.indexRun(run, present);
    for (const { topic } of [itinerary, ...itinerary.flights]) this.indexTopic(itinerary, topic, present);
  }

  indexTopic(itinerary: Itinerary, topic: string | null, present: boolean): void {
    if (topic === null) return;
    const holders = this.#byTopic.get(topic) ?? new Set();
    include(holders, itinerary, present);
    if (holders.size > 0) this.#byTopic.set(topic, holders);
    else this.#byTopic.delete(topic);
  }

  indexTask(itinerary: Itinerary, task: Task, present: boolean): void {
    const { queue, heldByReserve } = this.activity(itinerary.factory);
    if (task.state === 'queued') queue[present ? 'add' : 'remove'](itinerary, task);
    if (task.hold !== 'reserve') return;
    if (present) heldByReserve.add(itinerary, [task]);
    else heldByReserve.remove(task);
  }

  indexRun(run: Run, present: boolean): void {
    const live = present && isLive(run);
    include(this.activity(run.factory).live, run, live);
    if (live) this.liveRuns.set(run.id, run);
    else this.liveRuns.delete(run.id);
  }
}

export function include<T>(set: Set<T>, item: T, present: boolean): void {
  if (present) set.add(item);
  else set.delete(item);
}
