import type { Factory, GroundStop } from '../engine/state.ts';
import type { Turn } from '../engine/turn.ts';
import { stopRun } from '../runs/stop.rules.ts';

function set(turn: Turn, factory: Factory | null, groundStop: GroundStop | null): Factory[] {
  if (factory) turn.setFactory(factory, { groundStop });
  else turn.setGroundStop(groundStop);
  const covered = factory ? [factory] : [...turn.world.factories.values()];
  for (const each of covered) turn.reviewAllOf(each);
  return covered;
}

/** Stops one factory, or with null all of them. Returns how many live runs were told to stop. */
export function engageGroundStop(turn: Turn, factory: Factory | null, groundStop: GroundStop): number {
  const live = set(turn, factory, groundStop).flatMap(({ name }) => [...turn.world.activity(name).live]);
  const detail = `Stopped by a Ground Stop, engaged by ${groundStop.by}.`;
  for (const run of live) stopRun(turn, run, { cause: 'ground_stop', detail });
  return live.length;
}

export function releaseGroundStop(turn: Turn, factory: Factory | null): void {
  set(turn, factory, null);
}
