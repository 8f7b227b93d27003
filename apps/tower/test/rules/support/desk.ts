import { parseDefinition } from '@layover/config';
import { conclude } from '../../../src/engine/conclude.rules.ts';
import type { Itinerary } from '../../../src/engine/state.ts';
import { Turn } from '../../../src/engine/turn.ts';
import { World } from '../../../src/engine/world.ts';
import { activate, ensureFactory } from '../../../src/factories/activate.rules.ts';
import { trigger } from '../../../src/itineraries/trigger.rules.ts';
import { meter } from '../../../src/money/meter.rules.ts';
import { send } from '../../../src/routing/send.rules.ts';
import { claimRun } from '../../../src/runs/claim.rules.ts';
import { endRun } from '../../../src/runs/end-run.rules.ts';
import { bookLayover } from '../../../src/time/layovers.rules.ts';
import { preamble, sourceOf } from './factories.ts';

export const minute = 60_000;
export const tokens = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 };
export const price = (micros: number) => ({ micros, metered: micros, source: 'reported', tokens }) as const;

/** Ids that are the same on every play, and sort by age. */
export function countingIds() {
  const counts = new Map<string, number>();
  return (prefix: string) => {
    counts.set(prefix, (counts.get(prefix) ?? 0) + 1);
    return `${prefix}_${String(counts.get(prefix)).padStart(6, '0')}`;
  };
}

export const agents = (names: string, keys = '') =>
  names
    .split(' ')
    .map(
      (name) =>
        `[agents.${name}]\nprompt = "Work."\nrunner = "paid"\naccess = "read-only"\nentry = true\n${keys}\n`,
    )
    .join('');

export const route = (from: string, to: string, keys = '') =>
  `[[routes]]\nfrom = ${JSON.stringify(from.split(' '))}\nto = ${JSON.stringify(to.split(' '))}\n${keys}\n`;

/** The rules of one factory played by hand, a turn for each call, on a clock that the test moves. */
export class Desk {
  readonly world = new World();
  readonly ticks: { at: number; skipped: boolean }[] = [];
  readonly #id = countingIds();

  constructor(
    toml: string,
    public now = Date.parse('2027-01-04T00:00Z'),
    readonly timezone = 'UTC',
  ) {
    this.push(toml);
  }

  get factory() {
    return this.world.factory('f');
  }

  do<T>(rule: (turn: Turn) => T): T {
    const turn = new Turn(this.world, this.now, this.#id);
    const result = rule(turn);
    conclude(turn, { admits: true });
    for (const run of [...turn.runs]) {
      if (run.status === 'starting') claimRun(turn, run, { towerId: 't', machineId: 'm', tokenHash: run.id });
    }
    this.ticks.push(...turn.records.ticks);
    for (const { id } of turn.itineraries) this.world.release(id);
    return result;
  }

  /** Acts on an itinerary that may have left the World. */
  with<T>(itinerary: Itinerary, rule: (turn: Turn) => T): T {
    this.world.put(itinerary);
    return this.do(rule);
  }

  push(toml: string): void {
    const id = this.#id('ver');
    this.world.definitions.set(
      id,
      parseDefinition(sourceOf(`${preamble.replace('UTC', this.timezone)}\n${toml}`)),
    );
    this.do((turn) => activate(turn, ensureFactory(turn, 'f'), id));
  }

  pass(ms: number): void {
    this.now += ms;
    this.do(() => {});
  }

  trigger = (name: string, topic?: string) =>
    this.do((turn) => {
      const flight = trigger(turn, this.factory, { name, body: 'Go.', origin: 'trigger', by: 'test', topic });
      return this.world.itinerary(flight.itineraryId);
    });

  live = (agent: string) => [...this.world.liveRuns.values()].find((run) => run.agent === agent)!;
  send = (from: string, to: string, body = 'Next.') =>
    this.do((turn) => send(turn, this.live(from), { to, body }).flight);
  meter = (agent: string, micros: number) => this.do((turn) => meter(turn, this.live(agent), price(micros)));

  book = (agent: string, topic?: string) =>
    this.do((turn) =>
      bookLayover(turn, this.live(agent), { dueAt: this.now + 5 * minute, because: 'Later.', topic }),
    );

  end = (agent: string, kind: any = 'succeeded', micros = 0) =>
    this.do((turn) =>
      endRun(turn, this.live(agent), { outcome: { kind, detail: 'Ended.' }, cost: price(micros) }),
    );
}
