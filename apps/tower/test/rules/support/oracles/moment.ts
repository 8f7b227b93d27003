import type { FactoryRow, Itinerary, Run, Task } from '../../../../src/engine/state.ts';
import type { Store } from '../store.ts';
import type { Witness } from '../witness.ts';

/** The stored rows after a turn. The oracles judge from these alone, and call none of the rules. */
export interface Moment {
  store: Store;
  witness: Witness;
  now: number;
  admits: boolean;
  before: { factory: FactoryRow; itineraries: Map<string, Itinerary> };
  changed: Itinerary[];
  live: Run[];
  started: Run[];
}

export const running = ({ endedAt }: Run) => endedAt === null;
export const unfinished = ({ state }: Task) => ['queued', 'held', 'live'].includes(state);
export const stopped = ({ store }: Moment) => Boolean(store.groundStop ?? store.factory.groundStop);
