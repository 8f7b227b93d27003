import { settledFuelLeft } from '../money/fuel.rules.ts';
import type { Itinerary, Task } from './state.ts';

/**
 * The tasks that the Reserve holds, grouped by lane and by all that their reservation depends on. One look then
 * answers for a whole group, however long the backlog.
 */
export class ReserveLine {
  readonly #groups = new Map<string, Set<Task>>();
  readonly #keys = new Map<Task, string>();

  /** Adds tasks, or regroups them after their itinerary's Fuel has changed. */
  add(itinerary: Itinerary, tasks: Task[]): void {
    if (tasks.length === 0) return;
    const shared = `${itinerary.versionId} ${itinerary.pipeline} ${itinerary.treeId === null} ${itinerary.fuelFloor} ${settledFuelLeft(itinerary)}`;
    for (const task of tasks) {
      this.remove(task);
      const key = `${shared} ${task.agent}`;
      this.#keys.set(task, key);
      this.#groups.set(key, (this.#groups.get(key) ?? new Set<Task>()).add(task));
    }
  }

  remove(task: Task): void {
    const key = this.#keys.get(task);
    if (key === undefined) return;
    this.#keys.delete(task);
    const group = this.#groups.get(key);
    if (group?.delete(task) && group.size === 0) this.#groups.delete(key);
  }

  groups(): { sample: Task; tasks: ReadonlySet<Task> }[] {
    return Array.from(this.#groups.values(), (tasks) => ({
      sample: tasks.values().next().value as Task,
      tasks,
    }));
  }

  get size(): number {
    return this.#keys.size;
  }
}
