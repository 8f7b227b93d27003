import {
  type Itinerary,
  isLive,
  isPending,
  lastRunOf,
  type Run,
  type Task,
  taskAt,
} from '../engine/state.ts';
import type { Turn } from '../engine/turn.ts';
import { LayoverError } from '../errors.ts';
import { addNote } from '../inbox/help.rules.ts';
import { arrive } from '../routing/barriers.rules.ts';
import { stopRun } from '../runs/stop.rules.ts';
import { checkRails, moveTask } from '../runs/tasks.rules.ts';
import { listed } from '../text.ts';
import { continueTask } from './continue.rules.ts';

/** A run's task, if a person may still act on it through this run. */
function taskBehind(itinerary: Itinerary, run: Run): Task {
  const task = taskAt(itinerary, run.task);
  const latest = lastRunOf(itinerary, task);
  if (latest !== run) {
    throw new LayoverError('conflict', `${run.id} has been replaced. Act on ${latest?.id} instead.`);
  }
  if (isLive(run) && (run.stop?.cause === 'cancel' || itinerary.closing)) {
    throw new LayoverError('conflict', `${run.id} is ending for good. Once it has, you can retry it.`);
  }
  return task;
}

function runAgain(turn: Turn, itinerary: Itinerary, task: Task): void {
  if (itinerary.closing && itinerary.runs.some(isLive)) {
    throw new LayoverError(
      'conflict',
      `${itinerary.id} is still stopping its runs. Try again once it has ended.`,
    );
  }
  const barriers = itinerary.barriers.filter(({ state }) => state === 'open');
  turn.setItinerary(itinerary, { closing: null, barriers });
  const alreadyPaid = task.hold === 'recovery' && task.placed;
  if (!alreadyPaid && (!isPending(task) || task.hold === 'help' || task.hold === 'recovery')) {
    continueTask(turn, task);
    return;
  }
  turn.setTask(task, { notBefore: null });
  if (alreadyPaid) moveTask(turn, task, 'queued');
  checkRails(turn, itinerary, [task]);
}

/** Ends a run if it is live, and gives its replacement a person's instruction. */
export function steer(turn: Turn, run: Run, by: string, instruction: string): void {
  const itinerary = turn.world.itinerary(run.itineraryId);
  const task = taskBehind(itinerary, run);
  if (isLive(run)) stopRun(turn, run, { cause: 'steer', detail: `Steered by ${by}.` });
  else {
    refuseUnlessRunnable(turn, itinerary, task, itinerary.versionId);
    runAgain(turn, itinerary, task);
  }
  addNote(turn, task, { kind: 'steer', by }, instruction);
}

function refuseUnlessRunnable(turn: Turn, itinerary: Itinerary, task: Task, versionId: string): void {
  const { agents, pipelines } = turn.world.definitionOf({ versionId });
  // An event brings its own version.
  const undelivered = itinerary.flights.filter(
    ({ kind, state }) => kind !== 'event' && ['held', 'parked', 'waiting'].includes(state),
  );
  const needed = [
    ...[task, ...itinerary.tasks.filter(isPending)].map(({ agent }) => agent),
    ...undelivered.map(({ toAgent }) => toAgent),
  ];
  const gone = needed.filter((agent) => !agents.has(agent)).map((agent) => `agent ${agent}`);
  if (itinerary.pipeline !== null && !pipelines.has(itinerary.pipeline))
    gone.push(`pipeline ${itinerary.pipeline}`);
  if (gone.length > 0) {
    const message =
      versionId === itinerary.versionId
        ? `${itinerary.id} has moved to a version with no ${listed(gone)}. Trigger the work anew.`
        : `The active version has no ${listed(gone)}. Retry without --latest.`;
    throw new LayoverError('conflict', message);
  }
}

/** Queues an ended run's work again. With `latest`, its itinerary moves to the active version. */
export function retry(turn: Turn, run: Run, { latest = false } = {}): void {
  const itinerary = turn.world.itinerary(run.itineraryId);
  const task = taskBehind(itinerary, run);
  if (isLive(run)) {
    throw new LayoverError('conflict', `${run.id} is still live. Steer it, or cancel it and then retry.`);
  }
  const versionId = (latest && turn.world.factory(run.factory).versionId) || itinerary.versionId;
  refuseUnlessRunnable(turn, itinerary, task, versionId);
  runAgain(turn, itinerary, task);
  if (versionId === itinerary.versionId) return;
  turn.setItinerary(itinerary, { versionId, barriers: [] });
  const parked = itinerary.flights.filter(({ state }) => state === 'parked');
  for (const flight of parked) turn.setFlight(flight, { state: 'queued', barrier: null });
  for (const flight of parked) arrive(turn, itinerary, flight);
}
