import type { Itinerary } from '../../../../src/engine/state.ts';
import { hold } from '../witness.ts';
import { type Moment, unfinished } from './moment.ts';

/** Each task's ancestors and itself, read off the flights that woke it. */
function ancestriesIn({ tasks, flights }: Itinerary): number[][] {
  const ancestries: number[][] = [];
  for (const { ordinal } of tasks) {
    const above = flights.flatMap(({ task, fromTask }) =>
      task === ordinal && fromTask !== null ? ancestries[fromTask] : [],
    );
    ancestries.push([...new Set([ordinal, ...above])]);
  }
  return ancestries;
}

export function checkJoins({ store, before, changed }: Moment): void {
  for (const itinerary of changed) {
    const { id, tasks, flights, barriers } = itinerary;
    const joined = flights.filter(({ barrier, task }) => barrier !== null && task !== null);
    const isBusy = tasks.some(unfinished) || flights.some(({ state }) => state === 'held');
    for (const { state, missing } of barriers) {
      hold('a hopeless barrier is given up', state !== 'open' || isBusy, id);
      const mayStillSend = tasks.some((task) => unfinished(task) && missing.includes(task.agent));
      hold(
        'a barrier with hope is kept',
        state !== 'given_up' || !mayStillSend || itinerary.allowedEdges,
        id,
      );
    }
    const known = before.itineraries.get(id)?.tasks.length ?? 0;
    const releases = new Set(joined.flatMap(({ task }) => (task! >= known ? task! : [])));
    if (releases.size === 0) continue;

    const ancestries = ancestriesIn(itinerary);
    function areOneWave(one: number, other: number): boolean {
      const split = Math.max(...ancestries[one].filter((task) => ancestries[other].includes(task)));
      return ![...ancestries[one], ...ancestries[other]].some(
        (task) => task > split && tasks[task].agent === tasks[split].agent,
      );
    }
    const sendersOf = (release: number) =>
      joined.flatMap(({ task, fromTask }) => (task === release ? fromTask! : []));

    for (const release of releases) {
      const senders = sendersOf(release);
      const isOfWave = (task: number) => senders.every((sender) => areOneWave(task, sender));
      hold('no join mixes waves', senders.every(isOfWave), [id, release]);
      const { barrier, fromAgent, toAgent } = joined.find(({ task }) => task === release)!;
      for (const { task, barrier: key } of joined) {
        if (key !== barrier || task! >= release || ancestries[release].includes(task!)) continue;
        hold('no join fires twice for a wave', !sendersOf(task!).every(isOfWave), [id, task, release]);
      }
      if (before.itineraries.get(id)?.versionId !== itinerary.versionId) continue;
      const { routes } = store.definitions.get(itinerary.versionId)!;
      const { join, from } = routes.find(
        (route) => route.from.includes(fromAgent!) && route.to.includes(toAgent),
      )!;
      if (join === 'any') hold('a join `any` takes the first', senders.length === 1, [id, release]);
      const atWork = tasks.slice(0, release).filter((task) => unfinished(task) && from.includes(task.agent));
      if (join === 'dispatched' && !itinerary.allowedEdges)
        hold('a join `dispatched` waits for quiet', atWork.length === 0, [id, release]);
      if (join !== 'all') continue;
      const hasAll = from.every((agent) => senders.some((sender) => tasks[sender].agent === agent));
      const isEarly = atWork.some(({ ordinal }) => !senders.includes(ordinal) && isOfWave(ordinal));
      hold('a join `all` waits for all', hasAll && !isEarly, [id, release]);
    }
  }
}
