import { parseDefinition } from '@layover/config';
import { conclude } from '../../../src/engine/conclude.rules.ts';
import { Turn } from '../../../src/engine/turn.ts';
import { World } from '../../../src/engine/world.ts';
import { LayoverError } from '../../../src/errors.ts';
import { activate, ensureFactory } from '../../../src/factories/activate.rules.ts';
import { countingIds, minute } from './desk.ts';
import { answering, byAgent, claim, type Event, meddling, release, triggering } from './events.ts';
import { randomFactory, sourceOf } from './factories.ts';
import { checkFlights, checkTasks } from './oracles/flights.ts';
import { checkJoins } from './oracles/joins.ts';
import { running } from './oracles/moment.ts';
import { checkLedger, checkRails } from './oracles/rails.ts';
import { checkNothingWaitsSilently } from './oracles/silence.ts';
import { Random } from './random.ts';
import { Store } from './store.ts';
import { hold, Witness } from './witness.ts';

/** One transaction: a push of the version `pushes`, or some events. */
export interface Step {
  now: number;
  admits: boolean;
  pushes?: string;
  events: Event[];
}

const oracles = [checkFlights, checkTasks, checkJoins, checkRails, checkLedger, checkNothingWaitsSilently];

/** Applies an event as the Engine does. Returns whether it was taken. */
export function attempt(event: Event, turn: Turn, witness: Witness): boolean {
  const before = turn.changes;
  try {
    event.apply(turn, witness);
    return true;
  } catch (error) {
    if (!(error instanceof LayoverError)) throw error;
    hold('a refusal changes nothing', turn.changes === before, event.name);
    return false;
  }
}

/** One random factory, and a random history of it that every oracle watches after every turn. */
export class Simulation {
  readonly store = new Store();
  readonly steps: Step[] = [];
  readonly #witness = new Witness();
  readonly #id = countingIds();
  readonly #random: Random;
  readonly #trouble: number;
  #world = new World();
  #now = Date.parse('2027-01-04T00:00Z');
  refusals = 0;

  constructor(
    readonly seed: number,
    private readonly watch?: (store: Store) => void,
  ) {
    this.#random = new Random(seed);
    this.#trouble = this.#random.pick([0.05, 0.2, 0.5]);
  }

  play(turns: number): this {
    const { chance, pick, int } = this.#random;
    try {
      this.#push();
      while (this.steps.length < turns) {
        this.#passTime();
        if (chance(0.1)) this.#world = this.store.reload();
        if (chance(0.015)) this.#push();
        else {
          const events = Array.from({ length: pick([1, 1, 2, int(0, 5)]) }, () => this.#nextEvent());
          this.#take({
            now: this.#now,
            admits: chance(0.95),
            events: chance(0.8) ? [claim, ...events] : events,
          });
        }
      }
      this.#expectNothingToDo('no stored state is stale', this.#now);
      return this;
    } catch (error: any) {
      const history = this.steps
        .slice(-8)
        .map(({ pushes, events }) => pushes ?? events.map(({ name }) => name).join(', '));
      error.message += `\nSeed ${this.seed}, turn ${this.steps.length}, after:\n${history.join('\n')}`;
      throw error;
    }
  }

  #nextEvent(): Event {
    const [random, store] = [this.#random, this.store];
    const { chance, pick } = random;
    const live = store.all.flatMap(({ runs }) => runs.filter(running));
    const claimed = live.filter(({ status }) => status === 'running');
    if ((store.groundStop ?? store.factory.groundStop) && chance(0.3)) return release;
    if (store.all.length === 0 || chance(live.length > 0 ? 0.03 : 0.2)) return triggering(random, store);
    if (store.inbox.size > 0 && chance(live.length > 0 ? 0.08 : 0.7)) return answering(random, store);
    if (chance(live.length > 0 ? this.#trouble / 3 : 0.5)) return meddling(random, store);
    return claimed.length > 0 ? byAgent(random, store, pick(claimed), this.#trouble) : claim;
  }

  #push(): void {
    const pushes = this.#id('ver');
    const definition = parseDefinition(sourceOf(randomFactory(this.#random)));
    for (const { definitions } of [this.store, this.#world]) definitions.set(pushes, definition);
    this.#take({ now: this.#now, admits: true, pushes, events: [] });
  }

  #passTime(): void {
    const { chance, pick, int } = this.#random;
    const deadline = this.#world.nextDeadline();
    hold('no deadline spins', deadline > this.#now, deadline);
    if (!chance(this.#world.liveRuns.size > 0 ? 0.06 : 0.3)) this.#now += int(0, 2000);
    else {
      const later = pick([
        Math.min(deadline, this.#now + 120 * minute),
        this.#now + pick([1, 2, 15, 90]) * minute,
      ]);
      this.#expectNothingToDo('no deadline is lost', Math.min(later, deadline - 1));
      this.#now = later;
    }
  }

  /** A Tower that looked afresh at every stored itinerary, closed ones too, would change nothing. */
  #expectNothingToDo(invariant: string, now: number): void {
    const turn = new Turn(this.store.reload({ closedToo: true }), now, countingIds());
    turn.reviewAllOf(turn.world.factory('f'));
    conclude(turn, this.steps.at(-1)!);
    if (turn.changes > 0)
      hold(invariant, false, [[...turn.factories, ...turn.itineraries], this.store.factory]);
  }

  #take(step: Step): void {
    const { now, admits, pushes, events } = step;
    const [store, witness, world] = [this.store, this.#witness, this.#world];
    const before = { factory: store.factory, itineraries: new Map(store.itineraries) };
    this.steps.push(step);
    const turn = new Turn(world, now, this.#id);
    if (pushes) {
      activate(turn, ensureFactory(turn, 'f'), pushes);
      store.loadSpend(world);
    }
    for (const event of events) {
      store.load(world, event.needs ?? []);
      if (!attempt(event, turn, witness)) this.refusals++;
    }
    conclude(turn, step);
    store.save(turn);
    for (const id of [...world.itineraries.keys()]) world.release(id);

    const changed = Array.from(turn.itineraries, ({ id }) => store.itineraries.get(id)!);
    const live = store.all.flatMap(({ runs }) => runs.filter(running));
    const started = live.filter((run) => !before.itineraries.get(run.itineraryId)?.runs[run.ordinal]);
    for (const check of oracles) check({ store, witness, now, admits, before, changed, live, started });

    const again = new Turn(world, now, this.#id);
    again.reviewAllOf(world.factory('f'));
    conclude(again, step);
    hold(
      'concluding twice changes nothing',
      again.changes === 0,
      Array.from(again.itineraries, ({ id }) => id),
    );
    this.watch?.(store);
  }
}
