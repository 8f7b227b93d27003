import type { Itinerary, Task } from '../../../../src/engine/state.ts';
import { hold } from '../witness.ts';
import { type Moment, running, stopped, unfinished } from './moment.ts';

const quiet = 'nothing waits silently';

function checkQueued(
  moment: Moment,
  itinerary: Itinerary,
  task: Task,
  isTold: (key: string) => boolean,
): void {
  const { store, live, now, admits } = moment;
  if (live.length > 0 || stopped(moment) || !admits) return;
  const { runner } = store.definitions.get(itinerary.versionId)!.agents.get(task.agent)!;
  const pause = store.factory.pauses.find((each) => each.runner === runner.name);
  const wakesBy = (wakeAt: number | null, time: number | null = null) =>
    time !== null && time > now && wakeAt !== null && wakeAt <= time;
  const isDue = wakesBy(itinerary.wakeAt, task.notBefore) || wakesBy(store.factory.wakeAt, pause?.until);
  const needsPerson =
    pause?.until === null && itinerary.state !== 'halted' && isTold(`refused:f:${runner.name}`);
  hold('working means live or due', isDue || needsPerson, task);
}

export function checkNothingWaitsSilently(moment: Moment): void {
  const { store, witness, now } = moment;
  const isTold = (key: string) => store.inbox.has(key) || witness.dismissed.has(key);
  for (const itinerary of store.all) {
    const { id, state, tasks, flights, runs, barriers, open, wakeAt } = itinerary;
    const moves = runs.some(running) || tasks.some((task) => task.state === 'queued');
    hold('working means live or due', state !== 'working' || moves, id);
    hold('what can move is in the World', open || (!moves && wakeAt === null), id);
    if (state === 'failed' || state === 'stalled') {
      const isRaised = [...store.inbox.values()].some(({ itineraryId }) => itineraryId === id);
      hold(quiet, isRaised || witness.dismissed.has(id), id);
    }
    for (const barrier of barriers)
      hold(quiet, barrier.state === 'open' || isTold(`stalled:${id}:${barrier.key}`), id);
    if (itinerary.endedAt !== null) {
      hold(
        'an ended itinerary has no work',
        !tasks.some(unfinished) && flights.every((f) => f.state !== 'held' && f.state !== 'waiting'),
        id,
      );
      continue;
    }
    for (const task of tasks) {
      if (task.state === 'queued') checkQueued(moment, itinerary, task, isTold);
      if (task.state !== 'held') continue;
      const last = runs.findLast((run) => run.task === task.ordinal);
      if (task.hold === 'help') hold(quiet, store.inbox.has(task.helpKey!), task);
      else if (task.hold === 'recovery') hold(quiet, store.inbox.has(`ended:${last?.id}`), task);
      else if (task.hold === 'reserve')
        hold(quiet, open && store.factory.reserveHold && isTold('reserve:f'), task);
      else hold(quiet, isTold(`held:${id}:${task.hold}`), task);
    }
    for (const flight of flights) {
      if (flight.hold === 'approval') hold(quiet, store.inbox.has(`approval:${flight.id}`), flight);
      else if (flight.hold && flight.task === null) hold(quiet, isTold(`held:${id}:${flight.hold}`), flight);
      if (flight.state !== 'waiting' || flight.kind !== 'layover') continue;
      const { schedules, switchedOff } = store.factory;
      const waitsOnPurpose =
        unfinished(tasks[flight.fromTask!]) ||
        stopped(moment) ||
        switchedOff.length > 0 ||
        schedules.some(({ pipeline }) => pipeline === 'later') ||
        itinerary.versionId !== store.factory.versionId;
      hold(
        quiet,
        open && (flight.dueAt! > now ? wakeAt !== null && wakeAt <= flight.dueAt! : waitsOnPurpose),
        flight,
      );
    }
  }
}
