import type { Flight, Hold, Itinerary, Task } from '../engine/state.ts';
import type { Turn } from '../engine/turn.ts';
import { isOutOfFuel } from '../money/fuel.rules.ts';

export const runsUsed = (itinerary: Itinerary): number =>
  itinerary.tasks.reduce((total, task) => total + task.places, 0);

/** Until a task first starts, its flights show its state. */
export function moveTask(turn: Turn, task: Task, state: Task['state'], hold: Hold | null = null): void {
  if (task.state === state && task.hold === hold) return;
  turn.setTask(task, { state, hold });
  const flightState = state === 'live' || state === 'done' ? 'delivered' : state;
  for (const flight of turn.world.itinerary(task.itineraryId).flights) {
    const follows = flight.task === task.ordinal && flight.state !== 'delivered';
    if (follows) turn.setFlight(flight, { state: flightState, hold });
  }
}

/** Makes one task of flights that wake their agent together. It goes on with the least Hops of them. */
export function queueTask(turn: Turn, itinerary: Itinerary, flights: Flight[]): void {
  const task: Task = {
    itineraryId: itinerary.id,
    ordinal: itinerary.tasks.length,
    agent: (flights[0] as Flight).toAgent,
    parents: [...new Set(flights.flatMap(({ fromTask }) => fromTask ?? []))],
    hop: Math.max(...flights.map(({ hop }) => hop)),
    state: 'queued',
    hold: null,
    attempt: 1,
    recoveries: 0,
    places: 0,
    placed: false,
    notes: [],
    helpKey: null,
    answered: false,
    notBefore: null,
    ticket: turn.id('tkt'),
  };
  turn.addTask(task);
  for (const flight of flights) turn.setFlight(flight, { state: 'queued', hold: null, task: task.ordinal });
  checkRails(turn, itinerary, [task]);
}

/**
 * Holds the waiting tasks that their itinerary's rails stop, and queues those that they no longer do. Each
 * takes its place under `max_runs` on entering the queue, so that its sender can be told at once.
 */
export function checkRails(turn: Turn, itinerary: Itinerary, tasks: Task[]): void {
  const outOfFuel = isOutOfFuel(itinerary);
  let placesLeft = itinerary.maxRuns - runsUsed(itinerary);
  for (const task of tasks) {
    if (task.state !== 'queued' && task.state !== 'held') continue;
    if (task.hold === 'help' || task.hold === 'recovery') continue;
    if (task.hop > itinerary.maxHops) moveTask(turn, task, 'held', 'hops');
    else if (!task.placed && placesLeft <= 0) moveTask(turn, task, 'held', 'runs');
    else if (outOfFuel) moveTask(turn, task, 'held', 'fuel');
    else {
      if (!task.placed) {
        turn.setTask(task, { placed: true, places: task.places + 1 });
        placesLeft--;
      }
      if (task.hold !== 'reserve') moveTask(turn, task, 'queued');
    }
  }
}

/** Ends a task that has no live run. A place that it did not use is given back. */
export function closeTask(
  turn: Turn,
  task: Task,
  state: 'done' | 'cancelled',
  detail: string | null = null,
): void {
  if (state === 'cancelled' && task.helpKey !== null) turn.records.unawaited.push(task.helpKey);
  turn.setTask(task, { placed: false, places: task.places - Number(task.placed), helpKey: null });
  moveTask(turn, task, state);
  for (const flight of turn.world.itinerary(task.itineraryId).flights) {
    if (flight.task === task.ordinal && flight.state === 'cancelled') turn.setFlight(flight, { detail });
  }
}
