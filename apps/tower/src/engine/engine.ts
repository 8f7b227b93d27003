import { EventEmitter } from 'node:events';
import { type Db, isUnavailable, runText } from '@layover/db';
import { LayoverError } from '../errors.ts';
import { conclude } from './conclude.rules.ts';
import { type Changed, loadItineraries, refresh } from './load.ts';
import { save } from './save.ts';
import type { GroundStop, InboxItem, Itinerary, Run } from './state.ts';
import { Turn } from './turn.ts';
import { World } from './world.ts';

export interface Transaction {
  turn: Turn;
  tx: Db;
  /** Brings itineraries that are not open into the World, for this transaction. Unknown ids are left out. */
  load(ids: string[]): Promise<Itinerary[]>;
}

/** What goes with a turn besides its rows. */
export interface Sequel {
  /** Its statements follow the rows in the same round trip, and so see them. */
  withRows(): Promise<unknown>;
  afterCommit(): void;
}

export interface EngineOptions {
  db: Db;
  now(): number;
  /** Whether this Tower may start runs just now. */
  admits(): boolean;
  firesSchedules?: boolean;
  /** Runs in every transaction once the rules are done. */
  beforeSave(turn: Turn, tx: Db): Promise<Sequel | undefined>;
  /** Runs last in a transaction that changed something, with the inbox items that it opened. */
  afterSave?(turn: Turn, tx: Db, opened: InboxItem[]): Promise<void>;
}

/** `read`s share a batch that takes no lock, `decide`s share a transaction, and a `transact` has its own. */
type Read = { kind: 'read'; look(world: World, now: number): unknown };
type Change = { kind: 'decide' | 'transact'; work(transaction: Transaction): unknown };
type Request<Kind = Read | Change> = Kind & { resolve(value: unknown): void; reject(error: unknown): void };

export interface Commit extends Changed {
  world: World;
  /** The itineraries that this Tower opened or moved to another state. */
  moved: Itinerary[];
  /** The runs that this Tower ended. */
  ended: Run[];
}

const largestBatch = 200;

/**
 * Runs the rules against Postgres. Every change locks one row, whose revision says whether this
 * Tower's World is current; so the World is only ever a checked copy, and a failure throws it away.
 * Events that arrive while a transaction is under way share the next one, and so its commit.
 */
export class Engine extends EventEmitter<{ commit: [Commit] }> {
  #world = new World();
  /** The revision up to which listeners have heard of every change. */
  #announced = 0;
  #waiting: Request[] = [];
  #draining: Promise<void> | undefined;

  constructor(private readonly options: EngineOptions) {
    super();
    this.setMaxListeners(0);
  }

  get revision(): number {
    return this.#world.revision;
  }

  /** Applies a rule. It resolves once the change, and all that follows from it, is committed. */
  decide<T>(rule: (turn: Turn) => T): Promise<T> {
    return this.#enqueue({ kind: 'decide', work: ({ turn }) => rule(turn) });
  }

  /** Like `decide`, for work that also reads or writes tables. If it throws, all of it is rolled back. */
  transact<T>(work: (transaction: Transaction) => Promise<T>): Promise<T> {
    return this.#enqueue({ kind: 'transact', work });
  }

  /** Looks at the World as it is now in the database. `look` must change nothing. */
  read<T>(look: (world: World, now: number) => T): Promise<T> {
    return this.#enqueue({ kind: 'read', look });
  }

  /** Takes up whatever is due, and whatever other Towers have left to do. */
  tick(): Promise<void> {
    return this.decide(() => {});
  }

  async idle(): Promise<void> {
    await this.#draining;
  }

  #enqueue<T>(request: Read | Change): Promise<T> {
    return new Promise<T>((resolve, reject) => {
      this.#waiting.push({ ...request, resolve: resolve as Request['resolve'], reject });
      this.#draining ??= this.#drain();
    });
  }

  async #drain(): Promise<void> {
    // Lets events from the same moment join the first batch.
    await null;
    while (this.#waiting.length > 0) {
      const isAlone = this.#waiting[0]?.kind === 'transact';
      await this.#serve(isAlone ? this.#waiting.splice(0, 1) : this.#takeSharers(largestBatch), !isAlone);
    }
    this.#draining = undefined;
  }

  #takeSharers(most: number): Request[] {
    const firstAlone = this.#waiting.findIndex(({ kind }) => kind === 'transact');
    return this.#waiting.splice(0, firstAlone === -1 ? most : Math.min(firstAlone, most));
  }

  async #serve(batch: Request[], takesLatecomers = false): Promise<void> {
    const changes = () => {
      if (takesLatecomers) batch.push(...this.#takeSharers(largestBatch - batch.length));
      return batch.filter((request) => request.kind !== 'read');
    };
    try {
      if (batch.some(({ kind }) => kind !== 'read') || !(await this.#isCurrent())) {
        for (const answer of await this.#commit(changes)) answer();
      }
    } catch (error) {
      if (batch.length === 1 || isUnavailable(error)) for (const request of batch) request.reject(error);
      // Nothing was committed, and one event's fault must not fail the others.
      else for (const request of batch) await this.#serve([request]);
      return;
    }
    // Only now is the turn concluded and stored, and each run that it claimed in this Tower's hands.
    for (const request of batch) if (request.kind === 'read') this.#look(request);
  }

  async #isCurrent(): Promise<boolean> {
    const [row] = await runText(this.options.db, 'select revision from engine where id = $1', [1]);
    return row?.revision === this.#world.revision;
  }

  #look({ look, resolve, reject }: Request<Read>): void {
    try {
      resolve(look(this.#world, this.options.now()));
    } catch (error) {
      reject(error);
    }
  }

  async #apply(batch: Request<Change>[], transaction: Transaction): Promise<(() => void)[]> {
    const answers: (() => void)[] = [];
    for (const { kind, work, resolve, reject } of batch) {
      const before = transaction.turn.changes;
      try {
        const value = await work(transaction);
        answers.push(() => resolve(value));
      } catch (error) {
        const refusedCleanly = error instanceof LayoverError && transaction.turn.changes === before;
        if (kind === 'transact' || !refusedCleanly) throw error;
        answers.push(() => reject(error));
      }
    }
    return answers;
  }

  async #lock(tx: Db): Promise<Changed | undefined> {
    const [row] = await runText(tx, 'select revision, ground_stop from engine where id = $1 for update', [1]);
    const { revision, ground_stop } = row as { revision: number; ground_stop: GroundStop | null };
    if (revision === this.#world.revision) return undefined;
    // A database that was restored has gone back in time.
    if (revision < this.#world.revision) this.#world = new World();
    const changed = await refresh(tx, this.#world, this.options.now(), this.#announced);
    Object.assign(this.#world, { revision, groundStop: ground_stop });
    return changed;
  }

  /** `changes` is asked once the lock is held, so that those who came meanwhile share the commit. */
  async #commit(changes: () => Request<Change>[]): Promise<(() => void)[]> {
    const { db, now, admits, firesSchedules, beforeSave, afterSave } = this.options;
    const borrowed: string[] = [];
    let turn: Turn | undefined;
    let others: Changed | undefined;
    try {
      const { answers, sequel } = await db.transaction(async (tx) => {
        others = await this.#lock(tx);
        const world = this.#world;
        turn = new Turn(world, now());
        const load = async (ids: string[]) => {
          borrowed.push(
            ...(await loadItineraries(
              tx,
              world,
              ids.filter((id) => !world.itineraries.has(id)),
            )),
          );
          return ids.flatMap((id) => world.itineraries.get(id) ?? []);
        };
        const answers = await this.#apply(changes(), { turn, tx, load });
        conclude(turn, { admits: admits(), firesSchedules });
        const sequel = await beforeSave(turn, tx);
        const [opened] = await Promise.all([turn.changes > 0 && save(tx, turn), sequel?.withRows()]);
        if (opened) await afterSave?.(turn, tx, opened);
        return { answers, sequel };
      });
      sequel?.afterCommit();
      this.#announce(others, turn);
      return answers;
    } catch (error) {
      if (turn && turn.changes > 0) this.#world = new World();
      else if (turn) this.#announce(others);
      throw error;
    } finally {
      for (const id of borrowed) this.#world.release(id);
      for (const { id } of turn?.itineraries ?? []) this.#world.release(id);
    }
  }

  #announce(others: Changed | undefined, turn?: Turn): void {
    if (!others && !turn?.changes) return;
    this.#announced = this.#world.revision;
    this.emit('commit', {
      world: this.#world,
      ended: turn?.ended ?? [],
      moved: [...(turn?.moved ?? [])],
      itineraries: [...(others?.itineraries ?? []), ...Array.from(turn?.itineraries ?? [], ({ id }) => id)],
      factories: [...(others?.factories ?? []), ...Array.from(turn?.factories ?? [], ({ name }) => name)],
    });
  }
}
