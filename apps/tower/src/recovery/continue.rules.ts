import type { Task } from '../engine/state.ts';
import type { Turn } from '../engine/turn.ts';
import { checkRails, moveTask } from '../runs/tasks.rules.ts';

/**
 * The one way to queue a replacement run, for recovery, steering, a retry and an answer alike. Every
 * rail applies to it. It costs a hop and a place under `max_runs`, unless it is `free`: the run
 * before it was stopped through no doing of its own, and it takes over that run's hop and place.
 */
export function continueTask(turn: Turn, task: Task, { free = false, delayMs = 0 } = {}): void {
  if (task.helpKey !== null) turn.records.unawaited.push(task.helpKey);
  turn.setTask(task, {
    hop: task.hop + Number(!free),
    attempt: task.attempt + Number(!free),
    placed: free,
    helpKey: null,
    answered: false,
    notBefore: delayMs > 0 ? turn.now + delayMs : null,
  });
  moveTask(turn, task, 'queued');
  checkRails(turn, turn.world.itinerary(task.itineraryId), [task]);
}
