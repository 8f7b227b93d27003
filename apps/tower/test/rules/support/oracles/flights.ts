import type { Flight, Itinerary } from '../../../../src/engine/state.ts';
import { hold } from '../witness.ts';
import { type Moment, running, unfinished } from './moment.ts';

function isAccountedFor({ store }: Moment, itinerary: Itinerary, flight: Flight): unknown {
  const task = itinerary.tasks[flight.task ?? -1];
  const hasRun = itinerary.runs.some((run) => run.task === flight.task);
  switch (flight.state) {
    case 'delivered':
      if (!flight.childId) return hasRun && task.agent === flight.toAgent;
      return (
        !task &&
        store.itineraries
          .get(flight.childId)!
          .flights.some(({ bodyId, kind }) => bodyId === flight.bodyId && kind === flight.kind)
      );
    case 'queued':
      return task?.state === 'queued' && !hasRun;
    case 'held':
      return flight.hold && !hasRun && (!task || task.hold === flight.hold);
    case 'parked':
      return itinerary.barriers.some(({ key }) => key === flight.barrier);
    case 'waiting':
      return flight.kind === 'layover' || flight.kind === 'event';
    default:
      return flight.detail && !flight.hold && !hasRun;
  }
}

export function checkFlights(moment: Moment): void {
  const { store, witness, before, changed } = moment;
  for (const { itineraryId, ordinal, id } of witness.accepted.splice(0)) {
    hold('no flight is lost', store.itineraries.get(itineraryId)?.flights[ordinal]?.id === id, id);
  }
  for (const itinerary of changed) {
    const sends = itinerary.flights.filter(({ kind, fromTask }) => kind === 'send' && fromTask !== null);
    const distinct = new Set(
      sends.map((flight) => `${flight.fromTask} ${flight.toAgent} ${flight.sentBodyId}`),
    );
    hold('a flight is delivered once', distinct.size === sends.length, itinerary.id);
    for (const flight of itinerary.flights) {
      hold('no flight is lost', isAccountedFor(moment, itinerary, flight), flight);
      const was = before.itineraries.get(itinerary.id)?.flights[flight.ordinal];
      if (!was) continue;
      const isFinal = ['delivered', 'superseded', 'cancelled'].includes(was.state);
      const kept =
        (was.task ?? flight.task) === flight.task && (was.childId ?? flight.childId) === flight.childId;
      hold('a flight is delivered once', kept && (!isFinal || was.state === flight.state), [was, flight]);
      const went = flight.task !== null || flight.childId !== null || flight.state === 'parked';
      hold('approval comes first', !was.needsApproval || !went || witness.approved.has(flight.id), flight);
    }
  }
}

export function checkTasks({ witness, before, changed }: Moment): void {
  for (const { id, tasks, runs, flights } of changed) {
    const earlier = before.itineraries.get(id);
    for (const task of tasks) {
      const name = `${id}/${task.ordinal}`;
      const live = runs.filter((run) => run.task === task.ordinal && running(run));
      hold('one live run per task', live.length === Number(task.state === 'live'), name);
      const was = earlier?.tasks[task.ordinal];
      const cameBack = was && !unfinished(was) && unfinished(task);
      hold('only a person revives work', !cameBack || witness.revived.has(name), name);
      if (!witness.cancelled.has(name)) continue;
      const isEnding = live[0]?.stop?.cause === 'cancel' && live[0].tokenHash === null;
      const willWake = flights.some(
        (f) => f.fromTask === task.ordinal && f.kind === 'layover' && ['waiting', 'held'].includes(f.state),
      );
      hold('only a person revives work', (isEnding || !unfinished(task)) && !willWake, name);
    }
    for (const run of runs) hold('a token dies with its run', running(run) || run.tokenHash === null, run.id);
  }
  witness.revived.clear();
}
