import { type Definition, formatDuration, formatMoney, type Micros } from '@layover/config';
import type { Factory, FactoryRow, Run, Spend, Task } from '../engine/state.ts';
import type { Turn } from '../engine/turn.ts';
import type { World } from '../engine/world.ts';
import { moveTask } from '../runs/tasks.rules.ts';
import { timeOf } from '../text.ts';
import { committed, reservationFor, sum } from './fuel.rules.ts';

const warningLevel = 0.8;
const partlyCovered =
  'The Reserve cannot cover all of the work that waits. The oldest goes on as there is room, and the rest sooner if you raise the limit and push the file.';

/** The whole Reserve, or one pipeline's share of it. */
interface Pot {
  name: string;
  limit: Micros;
  buckets: Spend[];
  /** Settled inside the window, and metered for live runs. */
  spent: Micros;
  counts(run: Run): boolean;
}

/** A factory's Reserve at one moment. Its limits always come from the active version. */
export class Reserve {
  readonly #definition: Definition;
  readonly #live: Set<Run>;
  readonly #pots = new Map<string | null, Pot>();

  constructor(
    private readonly world: World,
    private readonly factory: Factory,
    private readonly now: number,
  ) {
    this.#definition = world.definitionOf(factory);
    this.#live = world.activity(factory.name).live;
  }

  #pot(pipeline: string | null): Pot {
    const known = this.#pots.get(pipeline);
    if (known) return known;
    const { reserve, pipelines } = this.#definition;
    const counts = (item: { pipeline: string | null }) => pipeline === null || item.pipeline === pipeline;
    const buckets = this.factory.spend.filter((b) => b.at + reserve.windowMs > this.now && counts(b));
    const pot = {
      name: pipeline === null ? 'The Reserve' : `The share of the Reserve for pipeline ${pipeline}`,
      limit:
        (pipeline === null ? reserve.limit : pipelines.get(pipeline)?.reserve) ?? Number.POSITIVE_INFINITY,
      buckets,
      spent: sum(buckets, (b) => b.charged) + sum(this.#live, (run) => (counts(run) ? run.charged : 0)),
      counts,
    };
    this.#pots.set(pipeline, pot);
    return pot;
  }

  #potsFor(pipeline: string | null): Pot[] {
    const hasShare = this.#definition.pipelines.get(pipeline ?? '')?.reserve !== undefined;
    return hasShare ? [this.#pot(null), this.#pot(pipeline)] : [this.#pot(null)];
  }

  #needOf(task: Task): { need: Micros; pots: Pot[] } {
    const need = reservationFor(this.world, task);
    const { pipeline } = this.world.itinerary(task.itineraryId);
    return { need, pots: need > 0 ? this.#potsFor(pipeline) : [] };
  }

  /** When a pot's spend will have rolled down to `level`. Null if rolling alone cannot do it. */
  #timeToFall(pot: Pot, level: Micros): number | null {
    let spent = pot.spent;
    for (const bucket of pot.buckets) {
      spent -= bucket.charged;
      if (spent <= level) return bucket.at + this.#definition.reserve.windowMs;
    }
    return null;
  }

  spentBy(pipeline: string | null): Micros {
    return this.#pot(pipeline).spent;
  }

  leftFor(pipeline: string | null): Micros {
    return Math.min(...this.#potsFor(pipeline).map((pot) => pot.limit - pot.spent));
  }

  get isLow(): boolean {
    const { spent, limit } = this.#pot(null);
    return spent >= limit * warningLevel;
  }

  get lowUntil(): number | null {
    const pot = this.#pot(null);
    return this.isLow ? this.#timeToFall(pot, pot.limit * warningLevel - 1) : null;
  }

  /** When the oldest spend leaves the window. */
  get nextRoll(): number | null {
    return this.#timeToFall(this.#pot(null), Number.POSITIVE_INFINITY);
  }

  /** Whether the spend so far leaves no room for a task's reservation, or for `amount` in its place. */
  refuses(task: Task, amount?: Micros): boolean {
    const { need, pots } = this.#needOf(task);
    return pots.some((pot) => pot.spent + (amount ?? need) > pot.limit);
  }

  answerTo(task: Task): 'covered' | 'reserved_by_others' | 'refused' {
    if (this.refuses(task)) return 'refused';
    const { need, pots } = this.#needOf(task);
    const unspent = (pot: Pot) =>
      sum(this.#live, (run) => (pot.counts(run) ? committed(run) - run.charged : 0));
    return pots.some((pot) => pot.spent + unspent(pot) + need > pot.limit) ? 'reserved_by_others' : 'covered';
  }

  /** Why work is held, told for the task that can go on soonest. */
  holdOver(tasks: Iterable<Task>): FactoryRow['reserveHold'] {
    const cheapestByPipeline = new Map<string | null, { need: Micros; pots: Pot[] }>();
    for (const task of tasks) {
      const { pipeline } = this.world.itinerary(task.itineraryId);
      const next = this.#needOf(task);
      if (next.need < (cheapestByPipeline.get(pipeline)?.need ?? Infinity))
        cheapestByPipeline.set(pipeline, next);
    }
    // Without a tie-break, two Towers would overwrite each other's wording for ever.
    const order = (a: { detail: string; until: number | null }, b: typeof a) =>
      (a.until ?? Infinity) - (b.until ?? Infinity) || (a.detail < b.detail ? -1 : 1);
    const holds = [...cheapestByPipeline.values()].map(({ need, pots }) => {
      const short = pots.filter((pot) => pot.spent + need > pot.limit).map((pot) => this.#holdIn(pot, need));
      return short.sort(order).at(-1) ?? { detail: partlyCovered, until: this.nextRoll };
    });
    return holds.sort(order)[0] ?? null;
  }

  #holdIn(pot: Pot, need: Micros): { detail: string; until: number | null } {
    const until = this.#timeToFall(pot, pot.limit - need);
    const size = `${formatMoney(pot.limit)} in ${formatDuration(this.#definition.reserve.windowMs)}`;
    const next =
      need > pot.limit
        ? 'That can never fit: raise the limit and push the file.'
        : `Work goes on by itself ${until === null ? 'once the window has rolled' : `at ${timeOf(until)}`}, or sooner if you raise the limit and push the file.`;
    return {
      until,
      detail: `${pot.name} (${size}) cannot cover the ${formatMoney(need)} that the next run reserves. ${next}`,
    };
  }
}

/**
 * Puts a pipeline's held work back in the queue once the window has rolled far enough for all of it, or the
 * limit has been raised. Until then admission starts the oldest from where it is, and the rest stays.
 */
export function releaseFromReserve(turn: Turn, factory: Factory): void {
  const { world } = turn;
  const { heldByReserve } = world.activity(factory.name);
  if (heldByReserve.size === 0) return;
  const reserve = new Reserve(world, factory, turn.now);
  const groups = heldByReserve.groups().filter(({ sample }) => !reserve.refuses(sample));
  const pipelineOf = (task: Task) => world.itinerary(task.itineraryId).pipeline;
  const backlogs = new Map<string | null, Micros>();
  for (const { sample, tasks } of groups) {
    const pipeline = pipelineOf(sample);
    backlogs.set(pipeline, (backlogs.get(pipeline) ?? 0) + reservationFor(world, sample) * tasks.size);
  }
  for (const { sample, tasks } of groups) {
    if (reserve.refuses(sample, backlogs.get(pipelineOf(sample)))) continue;
    for (const task of [...tasks]) moveTask(turn, task, 'queued');
  }
}
