import { checkSource } from '@layover/config';
import { expect, test } from 'vitest';
import { randomFactory, sourceOf } from './support/factories.ts';
import { Random } from './support/random.ts';
import { Simulation } from './support/simulation.ts';
import type { Store } from './support/store.ts';

const factories = Number(process.env.LAYOVER_TEST_SEEDS ?? 2000);
const turns = 50;

/** The states that a history has to reach if the oracles are to mean anything. */
const interesting = [
  ...['working', 'finished', 'failed', 'stalled', 'halted', 'awaiting_human', 'cancelled'].map(
    (state) => `itinerary ${state}`,
  ),
  ...['succeeded', 'failed', 'timed_out', 'interrupted', 'halted', 'cancelled', 'steered'].map(
    (status) => `run ${status}`,
  ),
  ...['hops', 'runs', 'fuel', 'reserve', 'spawns', 'generations', 'approval', 'help', 'recovery'].map(
    (hold) => `held by ${hold}`,
  ),
  ...['money', 'ground_stop', 'steer', 'cancel'].map((cause) => `stopped by ${cause}`),
  ...['open', 'given_up', 'timed_out'].map((state) => `barrier ${state}`),
  ...['send', 'notice', 'spawn', 'layover', 'event'].map((kind) => `${kind} delivered`),
  ...['send parked', 'send superseded', 'notice parked', 'layover cancelled', 'event waiting'],
  ...['join of several', 'join fires again', 'origin schedule', 'probe', 'moved version', 'skipped tick'],
];

function noteStates({ all, factory }: Store, reached: Set<string>): void {
  if (factory.pauses.some(({ probeRunId }) => probeRunId)) reached.add('probe');
  if (factory.schedules.some(({ skipsInARow }) => skipsInARow > 0)) reached.add('skipped tick');
  for (const { state, origin, versionId, barriers, tasks, flights, runs } of all) {
    reached.add(`itinerary ${state}`).add(`origin ${origin}`);
    for (const barrier of barriers) reached.add(`barrier ${barrier.state}`);
    for (const task of tasks)
      reached.add(task.parents.length > 1 ? 'join of several' : `held by ${task.hold}`);
    for (const run of runs) {
      reached.add(`run ${run.status}`).add(`stopped by ${run.stop?.cause}`);
      if (run.versionId !== versionId) reached.add('moved version');
    }
    for (const { kind, state, hold, barrier, task } of flights) {
      reached.add(`${kind} ${state}`).add(`held by ${hold}`);
      if (
        barrier &&
        flights.some((other) => other.barrier === barrier && (other.task ?? Infinity) < (task ?? -1))
      )
        reached.add('join fires again');
    }
  }
}

test('the random factories are valid files', () => {
  for (let seed = 0; seed < 200; seed++) {
    const { findings } = checkSource(sourceOf(randomFactory(new Random(seed))));
    expect(findings.filter(({ severity }) => severity === 'error')).toEqual([]);
  }
});

test(`${factories} random factories keep every invariant through ${turns} random turns`, {
  timeout: 0,
}, async ({ annotate }) => {
  const histories = new Map(interesting.map((state) => [state, 0]));
  let [events, refusals] = [0, 0];
  for (let seed = 0; seed < factories; seed++) {
    const reached = new Set<string>();
    const simulation = new Simulation(seed, (store) => noteStates(store, reached)).play(turns);
    for (const [state, count] of histories) histories.set(state, count + Number(reached.has(state)));
    for (const step of simulation.steps) events += step.events.filter(({ name }) => name !== 'claim').length;
    refusals += simulation.refusals;
  }
  const rarest = [...histories].sort(([, a], [, b]) => a - b).slice(0, 5);
  await annotate(`${events} events, ${refusals} refused. Rarest states: ${rarest.join('; ')}.`);
  expect(rarest.filter(([, count]) => count < factories / 200)).toEqual([]);
  expect(refusals).toBeGreaterThan(factories);
});
