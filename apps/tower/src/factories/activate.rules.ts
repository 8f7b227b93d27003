import type { Factory } from '../engine/state.ts';
import type { Turn } from '../engine/turn.ts';
import { probeRefusedRunners } from '../recovery/pauses.rules.ts';
import { planSchedules } from '../time/schedules.rules.ts';

export function ensureFactory(turn: Turn, name: string): Factory {
  if (!turn.world.factories.has(name)) {
    turn.addFactory({
      name,
      versionId: null,
      groundStop: null,
      switchedOff: [],
      schedules: [],
      pauses: [],
      recentCosts: [],
      reserveHold: null,
      concerns: [],
      wakeAt: null,
      revision: 0,
      spend: [],
    });
  }
  return turn.world.factory(name);
}

/** Makes a version the active one. Work under way keeps its own, but for the Reserve and Slots. */
export function activate(turn: Turn, factory: Factory, versionId: string): void {
  const definition = turn.world.definitionOf({ versionId });
  turn.setFactory(factory, {
    versionId,
    schedules: planSchedules(definition, factory.schedules, turn.now),
    switchedOff: factory.switchedOff.filter((name) => definition.pipelines.has(name)),
  });
  probeRefusedRunners(turn, factory);
  turn.reviewAllOf(factory);
}
