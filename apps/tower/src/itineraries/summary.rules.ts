import { type Itinerary, isLive, type Run, type Task } from '../engine/state.ts';
import type { Turn } from '../engine/turn.ts';
import type { World } from '../engine/world.ts';
import { syncConcerns } from '../inbox/concerns.rules.ts';
import { sum } from '../money/fuel.rules.ts';
import { weakestSource } from '../money/ledger.rules.ts';
import { pauseOf } from '../recovery/pauses.rules.ts';
import { deadlineOf, withClock } from '../routing/barriers.rules.ts';
import { edgesOf, reachableFrom } from '../routing/edges.ts';
import { counted, listed, timeOf } from '../text.ts';
import { isAsleep, isBooked } from '../time/layovers.rules.ts';
import { concernsOf, describeGivenUp, endedBadly } from './concerns.rules.ts';
import { explainHold, holdsIn, isUnderWay, needsPerson } from './holds.rules.ts';

type Standing = Pick<Itinerary, 'state' | 'detail'> & { unreached?: true };

const pauseOver = (world: World, itinerary: Itinerary, task: Task) =>
  pauseOf(world.factory(itinerary.factory), world.agentOf(itinerary, task.agent).runner.name);

function whileUnfinished(world: World, itinerary: Itinerary): Standing | undefined {
  const live = itinerary.runs.filter(isLive);
  if (live.length > 0) {
    const doing = live.every(({ stop }) => stop) ? 'Stopping' : 'Running';
    return { state: 'working', detail: `${doing}: ${listed(live.map(({ agent }) => agent))}.` };
  }
  const queued = itinerary.tasks.filter(({ state }) => state === 'queued');
  if (queued.length > 0) {
    const agents = listed(queued.map(({ agent }) => agent));
    if (world.groundStopOver(itinerary.factory)) {
      const detail = `A Ground Stop holds the work for ${agents}. Release it with \`layover ground-stop --release\`.`;
      return { state: 'halted', detail };
    }
    const pauses = queued.map((task) => pauseOver(world, itinerary, task));
    if (pauses.some((pause) => pause?.until !== null))
      return { state: 'working', detail: `Queued: ${agents}.` };
    const detail = `Runner ${pauses[0]?.runner} needs a person: ${pauses[0]?.detail} See \`layover inbox\`.`;
    return { state: 'awaiting_human', detail };
  }
  const holds = [...holdsIn(itinerary)];
  const [hold, agents] = holds.find(([each]) => !needsPerson(each)) ?? holds[0] ?? [];
  if (!hold || !agents) return undefined;
  const detail = explainHold(world, itinerary, hold, `Work for ${listed(agents)}`);
  return { state: needsPerson(hold) ? 'awaiting_human' : 'halted', detail };
}

/** The `must_reach` agents that neither ran here nor lie ahead of a spawn or a Layover. */
function unreachedIn(world: World, itinerary: Itinerary): string[] {
  const missed = itinerary.mustReach.filter((agent) => !itinerary.runs.some((run) => run.agent === agent));
  if (missed.length === 0) return [];
  const edges = edgesOf(world, itinerary);
  const ahead = itinerary.flights
    .filter((flight) => flight.opening && flight.kind !== 'event' && (flight.childId || isBooked(flight)))
    .map(({ toAgent }) => reachableFrom(edges, toAgent));
  return missed.filter((agent) => !ahead.some((reachable) => reachable.has(agent)));
}

function onceQuiet(world: World, itinerary: Itinerary): Standing {
  const { closing, barriers, runs, flights, tasks } = itinerary;
  if (closing) return closing;
  if (barriers.length > 0) return { state: 'stalled', detail: barriers.map(describeGivenUp).join(' ') };

  const last = runs.reduce<Run | undefined>(
    (a, b) => (a && (a.endedAt ?? 0) > (b.endedAt ?? 0) ? a : b),
    undefined,
  );
  if (last && tasks[last.task]?.state === 'cancelled') {
    return { state: 'cancelled', detail: `The work of ${last.agent} was cancelled.` };
  }
  if (last && endedBadly(last)) {
    return { state: 'failed', detail: `${last.agent} ${last.status.replace('_', ' ')}: ${last.detail}` };
  }
  const lastFlight = flights.findLast(({ kind }) => kind !== 'layover' && kind !== 'event');
  if (!last || lastFlight?.state === 'cancelled') {
    const flight = lastFlight ?? flights[0];
    return { state: 'cancelled', detail: `The flight to ${flight?.toAgent} did not go. ${flight?.detail}` };
  }
  const unreached = unreachedIn(world, itinerary);
  if (unreached.length > 0) {
    const detail = `It went quiet after ${last.agent} without reaching ${listed(unreached)} (must_reach).`;
    return { state: 'failed', detail, unreached: true };
  }
  const layover = flights.find(isBooked);
  const after = layover ? ` ${layover.toAgent} has a Layover until ${timeOf(layover.dueAt ?? 0)}.` : '';
  return { state: 'finished', detail: `Finished after ${counted(runs.length, 'run')}.${after}` };
}

export function earliestAfter(now: number, times: (number | null)[]): number | null {
  const next = times.reduce<number>(
    (least, time) => (time !== null && time > now ? Math.min(least, time) : least),
    Infinity,
  );
  return next === Infinity ? null : next;
}

/** Derives all that an itinerary shows of itself from its tasks, flights and runs. Nothing else sets these. */
export function summarize(turn: Turn, itinerary: Itinerary): void {
  const { world, now } = turn;
  const { tasks, flights, runs } = itinerary;
  const unfinished = whileUnfinished(world, itinerary);
  const { state, detail, unreached } = unfinished ?? onceQuiet(world, itinerary);

  const clockRuns =
    itinerary.barriers.length > 0 &&
    !world.groundStopOver(itinerary.factory) &&
    holdsIn(itinerary).size === 0 &&
    !tasks.some((task) => task.state === 'queued' && pauseOver(world, itinerary, task));
  const barriers = itinerary.barriers.map((barrier) => withClock(barrier, clockRuns, now));
  // A clock that is started again with no time left is due at the very next turn.
  const timeouts = barriers.map(deadlineOf).map((time) => (time === null ? null : Math.max(time, now + 1)));
  const backOffs = tasks.map((task) => (task.state === 'queued' ? task.notBefore : null));
  const layovers = flights.filter(isBooked);

  turn.setItinerary(itinerary, {
    state,
    detail,
    barriers,
    cost: sum(runs, (run) => run.cost),
    costSource: weakestSource(runs.map((run) => run.costSource)),
    concerns: syncConcerns(turn, itinerary.concerns, concernsOf(world, itinerary, unreached && detail)),
    open:
      layovers.length > 0 ||
      // A trigger with its topic has to find a held Layover.
      flights.some((flight) => isAsleep(flight) && flight.topic !== null) ||
      isUnderWay(itinerary),
    wakeAt: earliestAfter(now, [...timeouts, ...backOffs, ...layovers.map(({ dueAt }) => dueAt)]),
    endedAt: unfinished || layovers.length > 0 ? null : (itinerary.endedAt ?? now),
  });
}
