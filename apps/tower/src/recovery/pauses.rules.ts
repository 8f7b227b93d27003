import type { Factory, Run, RunnerPause } from '../engine/state.ts';
import type { Turn } from '../engine/turn.ts';

const longestBackOffMs = 30 * 60_000;
/** Some services take a call or two before they refuse again, so a probe must work for this long. */
const provenAfterMs = 60_000;

export const pauseOf = (factory: Factory, runner: string): RunnerPause | undefined =>
  factory.pauses.find((pause) => pause.runner === runner);

function setPause(turn: Turn, factory: Factory, runner: string, pause: RunnerPause | null): void {
  const before = pauseOf(factory, runner);
  const others = factory.pauses.filter((each) => each !== before);
  turn.setFactory(factory, { pauses: pause ? [...others, pause] : others });
  // Queued itineraries show whether their runner is paused, and whether that takes a person.
  if (!before || !pause || (before.until === null) !== (pause.until === null)) turn.reviewAllOf(factory);
}

/** Pauses a run's runner: until `resetAt`, or with back-off, or if the service `refused`, for a person. */
export function pauseRunner(
  turn: Turn,
  run: Run,
  { detail, resetAt, refused }: { detail: string; resetAt?: number; refused: boolean },
): void {
  const factory = turn.world.factory(run.factory);
  const before = pauseOf(factory, run.runner);
  // Runs that were already live when the pause began add nothing to its back-off.
  const straggler = before !== undefined && before.probeRunId !== run.id;
  if (straggler && !refused && (before.until === null || (resetAt ?? 0) <= before.until)) return;
  const failures = (before?.failures ?? 0) + Number(!straggler);
  const firstBackOffMs = Math.max(1000, turn.world.definitionOf(factory).defaults.recoveryBackoffMs);
  const backOff = turn.now + Math.min(firstBackOffMs * 2 ** (failures - 1), longestBackOffMs);
  const until = refused ? null : resetAt !== undefined && resetAt > turn.now ? resetAt : backOff;
  const probeRunId = straggler ? before.probeRunId : null;
  setPause(turn, factory, run.runner, { runner: run.runner, detail, until, failures, probeRunId });
}

export function makeProbe(turn: Turn, factory: Factory, runner: string, runId: string): void {
  const pause = pauseOf(factory, runner);
  if (pause) setPause(turn, factory, runner, { ...pause, probeRunId: runId });
}

/** If this run was the probe: lifts the pause if the service answered, else lets another run probe. */
export function endProbe(turn: Turn, run: Run, { answered }: { answered: boolean }): void {
  const factory = turn.world.factory(run.factory);
  const pause = pauseOf(factory, run.runner);
  if (pause?.probeRunId !== run.id) return;
  setPause(turn, factory, run.runner, answered ? null : { ...pause, probeRunId: null });
}

/** A probe that is still spending after a while need not end before the others go on. */
export function noteSpending(turn: Turn, run: Run): void {
  if (turn.now - (run.startedAt ?? turn.now) >= provenAfterMs) endProbe(turn, run, { answered: true });
}

export function probeNow(turn: Turn, factory: Factory, runner: string): void {
  const pause = pauseOf(factory, runner);
  if (pause) setPause(turn, factory, runner, { ...pause, until: turn.now });
}

/** A restart or a push is how a new key arrives, so each is worth one more try. */
export function probeRefusedRunners(turn: Turn, factory: Factory): void {
  for (const { runner, until } of factory.pauses) if (until === null) probeNow(turn, factory, runner);
}
