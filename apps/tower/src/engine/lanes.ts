import type { Itinerary, Task } from './state.ts';

const laneKey = (itinerary: Itinerary, task: Task): string =>
  `${itinerary.versionId} ${itinerary.pipeline} ${itinerary.treeId === null} ${task.agent}`;

function positionOf(lane: Task[], { ticket }: Task): number {
  let low = 0;
  let high = lane.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((lane[middle] as Task).ticket < ticket) low = middle + 1;
    else high = middle;
  }
  return low;
}

/**
 * A factory's queued tasks, oldest first, grouped by all that they share. Whatever blocks one agent
 * then costs admission one look, however many tasks wait behind it.
 */
export class Lanes {
  readonly #lanes = new Map<string, Task[]>();

  add(itinerary: Itinerary, task: Task): void {
    const key = laneKey(itinerary, task);
    const lane = this.#lanes.get(key) ?? [];
    this.#lanes.set(key, lane);
    lane.splice(positionOf(lane, task), 0, task);
  }

  remove(itinerary: Itinerary, task: Task): void {
    const key = laneKey(itinerary, task);
    const lane = this.#lanes.get(key) ?? [];
    const position = lane.indexOf(task, positionOf(lane, task));
    if (position >= 0) lane.splice(position, 1);
    if (lane.length === 0) this.#lanes.delete(key);
  }

  laneOf(itinerary: Itinerary, task: Task): readonly Task[] {
    return this.#lanes.get(laneKey(itinerary, task)) ?? [];
  }

  all(): readonly (readonly Task[])[] {
    return [...this.#lanes.values()];
  }

  get size(): number {
    return this.all().reduce((total, lane) => total + lane.length, 0);
  }
}
