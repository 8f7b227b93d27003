import {
  type Flight,
  type Itinerary,
  isLive,
  isPending,
  lastRunOf,
  must,
  type Run,
  type Task,
  taskAt,
} from '../engine/state.ts';
import type { Turn } from '../engine/turn.ts';
import { LayoverError } from '../errors.ts';
import { stopRun } from '../runs/stop.rules.ts';
import { closeTask } from '../runs/tasks.rules.ts';
import { isAsleep } from '../time/layovers.rules.ts';

const isUndelivered = ({ state, task }: Flight): boolean =>
  task === null && (state === 'held' || state === 'parked' || state === 'waiting');

function cancelTask(turn: Turn, itinerary: Itinerary, task: Task, detail: string): void {
  if (task.state === 'live')
    stopRun(turn, must(lastRunOf(itinerary, task), 'run'), { cause: 'cancel', detail });
  else closeTask(turn, task, 'cancelled', detail);
}

export function refuseIfClosing({ closing }: Itinerary): void {
  if (closing)
    throw new LayoverError('conflict', `This work is over, so nothing more can be sent. ${closing.detail}`);
}

export function cancelItinerary(turn: Turn, itinerary: Itinerary, by: string): void {
  const tasks = itinerary.tasks.filter(isPending);
  const flights = itinerary.flights.filter(isUndelivered);
  if (tasks.length + flights.length === 0) {
    throw new LayoverError(
      'conflict',
      `${itinerary.id} has ended as ${itinerary.state}, so there is nothing to cancel.`,
    );
  }
  const detail = `Cancelled by ${by}.`;
  turn.setItinerary(itinerary, { closing: { state: 'cancelled', detail } });
  for (const task of tasks) cancelTask(turn, itinerary, task, detail);
  for (const flight of flights) turn.setFlight(flight, { state: 'cancelled', hold: null, detail });
}

/** Ends an itinerary on an agent's word. That agent's run ends by itself, and Layovers stay booked. */
export function finishEarly(turn: Turn, run: Run): void {
  const itinerary = turn.world.itinerary(run.itineraryId);
  if (itinerary.closing) return;
  const detail = `Ended early by ${run.agent}.`;
  turn.setItinerary(itinerary, { closing: { state: 'finished', detail } });
  for (const task of itinerary.tasks) {
    if (isPending(task) && task.ordinal !== run.task) cancelTask(turn, itinerary, task, detail);
  }
  for (const flight of itinerary.flights) {
    const dropped = isUndelivered(flight) && flight.kind !== 'layover' && flight.kind !== 'event';
    if (dropped) turn.setFlight(flight, { state: 'cancelled', hold: null, detail });
  }
}

/** Cancels a live run, or the replacement that is waiting to follow an ended one, and its Layover. */
export function cancelRun(turn: Turn, run: Run, by: string): void {
  const itinerary = turn.world.itinerary(run.itineraryId);
  const task = taskAt(itinerary, run.task);
  if (!isPending(task)) {
    throw new LayoverError(
      'conflict',
      `${run.id} has ended as ${run.status}, so there is nothing to cancel.`,
    );
  }
  const latest = must(lastRunOf(itinerary, task), 'run');
  if (latest !== run && isLive(latest)) {
    throw new LayoverError('conflict', `${run.id} has been replaced. Cancel ${latest.id} instead.`);
  }
  const detail = `Cancelled by ${by}.`;
  cancelTask(turn, itinerary, task, detail);
  for (const flight of itinerary.flights) {
    if (isAsleep(flight) && flight.fromTask === task.ordinal)
      turn.setFlight(flight, { state: 'cancelled', hold: null, detail });
  }
}

/** Cancels a flight or a Layover that has not been delivered. Flights that a join released go together. */
export function cancelFlight(turn: Turn, flight: Flight, by: string): void {
  const itinerary = turn.world.itinerary(flight.itineraryId);
  const detail = `Cancelled by ${by}.`;
  if (isUndelivered(flight)) turn.setFlight(flight, { state: 'cancelled', hold: null, detail });
  else if (flight.state === 'queued' || flight.state === 'held') {
    cancelTask(turn, itinerary, taskAt(itinerary, flight.task), detail);
  } else {
    const caused = flight.childId ?? itinerary.runs.findLast((run) => run.task === flight.task)?.id;
    const instead = caused ? ` Cancel ${caused} instead.` : '';
    throw new LayoverError('conflict', `${flight.id} is already ${flight.state}.${instead}`);
  }
}
