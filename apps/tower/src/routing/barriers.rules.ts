import { type Barrier, type Flight, type Itinerary, isPending, type Task, taskAt } from '../engine/state.ts';
import type { Turn } from '../engine/turn.ts';
import { queueTask } from '../runs/tasks.rules.ts';
import { type Edges, edgesOf, type Join, reachableFrom } from './edges.ts';
import { type Gathering, isOnItsWay, prospects } from './prospects.rules.ts';
import { compareWaves, isStale, lineageOf, lineageOfFlight } from './waves.rules.ts';

const joinFor = (edges: Edges, flight: Flight): Join | undefined =>
  flight.fromTask === null ? undefined : edges.get(flight.fromAgent ?? '')?.get(flight.toAgent)?.join;

/** Takes a flight that has passed its rails to its agent, or to the barrier in front of that agent. */
export function arrive(turn: Turn, itinerary: Itinerary, flight: Flight): void {
  const join = joinFor(edgesOf(turn.world, itinerary), flight);
  turn.setFlight(flight, { state: 'queued', hold: null, barrier: join?.key ?? null });
  if (!join) {
    queueTask(turn, itinerary, [flight]);
    return;
  }
  const lineage = lineageOfFlight(itinerary, flight);
  if (isStale(itinerary, join.key, lineage)) {
    const detail = `The join before ${join.agent} had already released this wave, or seen a newer one.`;
    turn.setFlight(flight, { state: 'superseded', detail });
    return;
  }
  for (const parked of itinerary.flights) {
    if (parked.state !== 'parked' || parked.barrier !== join.key) continue;
    if (compareWaves(itinerary, lineage, lineageOfFlight(itinerary, parked)) === 0) continue;
    turn.setFlight(parked, { state: 'superseded', detail: `A newer wave came, with ${flight.id}.` });
    forget(turn, itinerary, join);
  }
  if (join.kind === 'any') queueTask(turn, itinerary, [flight]);
  else turn.setFlight(flight, { state: 'parked' });
}

function forget(turn: Turn, itinerary: Itinerary, join: Join): void {
  turn.setItinerary(itinerary, { barriers: itinerary.barriers.filter(({ key }) => key !== join.key) });
}

function gatheringsOf(itinerary: Itinerary, edges: Edges): Gathering[] {
  const gatherings = new Map<string, Gathering>();
  for (const flight of itinerary.flights) {
    const join = flight.state === 'parked' && joinFor(edges, flight);
    if (!join) continue;
    const gathering = gatherings.get(join.key) ?? { join, parked: [] };
    gatherings.set(join.key, gathering);
    gathering.parked.push(flight);
  }
  return [...gatherings.values()];
}

const absentFrom = ({ join, parked }: Gathering): string[] =>
  join.upstreams.filter((upstream) => !parked.some((flight) => flight.fromAgent === upstream));

/** The upstreams with work in this wave that has neither ended nor been heard from at the barrier. */
function stillToReport(itinerary: Itinerary, { join, parked }: Gathering): string[] {
  const wave = parked.map((flight) => lineageOfFlight(itinerary, flight));
  const isOfWave = (task: Task) => {
    const lineage = lineageOf(itinerary, task);
    // An upstream that asked for rework is of one wave with that rework, yet its own next run outdates it.
    const orders = wave.map((other) => compareWaves(itinerary, lineage, other));
    return orders.includes(0) && orders.every((order) => order >= 0);
  };
  const heard = new Set(parked.map(({ fromTask }) => fromTask));
  const unheard = itinerary.tasks.filter((task) => isPending(task) && !heard.has(task.ordinal));
  const held = itinerary.flights.filter(isOnItsWay);
  const standsFor = ({ fromAgent, toAgent }: Flight) => (toAgent === join.agent ? fromAgent : toAgent);
  return join.upstreams.filter(
    (upstream) =>
      unheard.some((task) => task.agent === upstream && isOfWave(task)) ||
      held.some((flight) => standsFor(flight) === upstream && isOfWave(taskAt(itinerary, flight.fromTask))),
  );
}

function nextToRelease(itinerary: Itinerary, edges: Edges, waiting: Gathering[]): Gathering | undefined {
  const complete = waiting.find(
    (at) =>
      at.join.kind === 'all' && absentFrom(at).length === 0 && stillToReport(itinerary, at).length === 0,
  );
  const dispatched = waiting.filter(({ join }) => join.kind === 'dispatched');
  if (complete || dispatched.length === 0) return complete;

  const isQuiet = (at: Gathering, released: Gathering[]) => {
    const woken = released.filter((other) => other !== at).map(({ join }) => join.agent);
    return prospects(itinerary, edges, waiting, woken)(at.join).size === 0;
  };
  const nearestFirst = [...reachableFrom(edges, itinerary.entry)];
  const ready = dispatched
    .filter((at) => isQuiet(at, []))
    .sort((a, b) => nearestFirst.indexOf(a.join.agent) - nearestFirst.indexOf(b.join.agent));
  // One that another's release could feed goes after it. In a loop, the nearest to the entry goes first.
  return ready.find((at) => isQuiet(at, ready)) ?? ready[0];
}

/** Releases a barrier that is complete. If none is, gives up those that nothing can complete. */
export function reviewBarriers(turn: Turn, itinerary: Itinerary): void {
  if (itinerary.barriers.length === 0 && !itinerary.flights.some(({ state }) => state === 'parked')) return;
  const edges = edgesOf(turn.world, itinerary);
  const gatherings = gatheringsOf(itinerary, edges);
  const stored = (join: Join) => itinerary.barriers.find(({ key }) => key === join.key);
  const waiting = gatherings.filter(({ join }) => stored(join)?.state !== 'timed_out');

  const released = nextToRelease(itinerary, edges, waiting);
  if (released) {
    forget(turn, itinerary, released.join);
    queueTask(turn, itinerary, released.parked);
    return;
  }

  const woken = waiting.filter(({ join }) => join.kind === 'dispatched').map(({ join }) => join.agent);
  const mayComeTo = prospects(itinerary, edges, waiting, woken);
  const barriers = gatherings.map((at): Barrier => {
    const { join } = at;
    const before = stored(join);
    if (before?.state === 'timed_out') return before;
    const clock = {
      remainingMs: before?.remainingMs ?? join.timeoutMs ?? null,
      since: before?.since ?? null,
    };
    const barrier = { key: join.key, agent: join.agent, ...clock };
    const lost = join.kind === 'all' ? absentFrom(at).filter((name) => !mayComeTo(join).has(name)) : [];
    if (lost.length > 0) return { ...barrier, state: 'given_up', missing: lost };
    const awaited =
      join.kind === 'all' ? [...absentFrom(at), ...stillToReport(itinerary, at)] : mayComeTo(join);
    const timedOut = (deadlineOf(clock) ?? Number.POSITIVE_INFINITY) <= turn.now;
    return { ...barrier, state: timedOut ? 'timed_out' : 'open', missing: [...new Set(awaited)] };
  });
  turn.setItinerary(itinerary, { barriers });
}

export const deadlineOf = ({ remainingMs, since }: Pick<Barrier, 'remainingMs' | 'since'>): number | null =>
  remainingMs === null || since === null ? null : since + remainingMs;

/** A barrier's timeout counts only the time in which its itinerary is free to move. */
export function withClock(barrier: Barrier, running: boolean, now: number): Barrier {
  if (barrier.remainingMs === null) return barrier;
  if (running && barrier.state === 'open') return { ...barrier, since: barrier.since ?? now };
  const remainingMs = Math.max(0, barrier.remainingMs - (now - (barrier.since ?? now)));
  return { ...barrier, remainingMs, since: null };
}
