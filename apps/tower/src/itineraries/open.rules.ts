import { flagsFor, railsFor } from '@layover/config';
import { type Flight, type Itinerary, type ItineraryRow, must, type Opening } from '../engine/state.ts';
import type { Turn } from '../engine/turn.ts';
import type { World } from '../engine/world.ts';
import { addFlight } from '../routing/add-flight.rules.ts';
import { allEdges, edgeName, edgesOf, reachableFrom } from '../routing/edges.ts';
import { queueTask } from '../runs/tasks.rules.ts';

type Seed = Pick<
  ItineraryRow,
  'factory' | 'versionId' | 'pipeline' | 'entry' | 'title' | 'origin' | 'triggeredBy'
> &
  Partial<ItineraryRow>;

/** Opens an itinerary with fresh rails and nothing in it yet. */
export function openItinerary(turn: Turn, seed: Seed): Itinerary {
  const definition = turn.world.definitionOf(seed);
  const pipeline = definition.pipelines.get(seed.pipeline ?? '');
  const defaultFlags = [...flagsFor(definition, seed.pipeline)].map(([name, flag]) => [name, flag.default]);
  const id = turn.id('itn');
  const itinerary: Itinerary = {
    id,
    parentId: null,
    rootId: id,
    generation: 0,
    scheduled: seed.origin === 'schedule' || seed.origin === 'poll',
    topic: null,
    ref: null,
    mustReach: pipeline?.mustReach ?? [],
    allowedEdges: null,
    ...railsFor(definition, seed.pipeline, seed.entry),
    maxSpawns: definition.defaults.maxSpawns,
    maxGenerations: definition.defaults.maxSpawnGenerations,
    spawnsUsed: 0,
    barriers: [],
    closing: null,
    state: 'working',
    detail: '',
    cost: 0,
    costSource: 'reported',
    concerns: [],
    open: true,
    wakeAt: null,
    createdAt: turn.now,
    endedAt: null,
    revision: 0,
    ...seed,
    flags: { ...Object.fromEntries(defaultFlags), ...seed.flags },
    treeId: seed.treeId ?? (pipeline?.workspace === 'per-itinerary' ? id : null),
    tasks: [],
    flights: [],
    runs: [],
  };
  turn.addItinerary(itinerary);
  return itinerary;
}

/** Marks a flight as delivered into `child`, and enters it there. */
function carryOver(turn: Turn, flight: Flight, child: Itinerary, fields?: Partial<Flight>): Flight {
  const { kind, fromAgent, fromRunId, bodyId, carried, topic, detail, snapshot } = flight;
  const { rootId: fromRootId } = turn.world.itinerary(flight.itineraryId);
  if (fromRootId !== child.rootId)
    turn.records.bodyCopies.push({ id: bodyId, fromRootId, toRootId: child.rootId });
  turn.setFlight(flight, { state: 'delivered', hold: null, childId: child.id });
  const same = { kind, fromAgent, fromRunId, bodyId, carried, topic, detail, snapshot };
  return addFlight(turn, child, { ...same, toAgent: child.entry, ...fields });
}

/** Where a Layover wakes: in the active version if that still has its agent, and in a `resumes` pipeline. */
export function resumingPlace(
  world: World,
  origin: Itinerary,
  agent: string,
): Pick<Itinerary, 'versionId' | 'pipeline'> {
  const { versionId } = world.factory(origin.factory);
  const active = world.definitionOf({ versionId });
  const own = active.pipelines.get(origin.pipeline ?? '');
  if (versionId === null || !active.agents.has(agent) || (origin.pipeline !== null && !own)) return origin;
  const resumers = [...active.pipelines.values()].filter(({ resumes }) => resumes);
  const nearest = resumers.find(
    (pipeline) => pipeline === own || pipeline.routesFrom.includes(own?.name ?? ''),
  );
  return { versionId, pipeline: (nearest ?? resumers[0] ?? own)?.name ?? null };
}

/** The events that are waiting for this Layover. */
export const eventsFor = (itinerary: Itinerary, layover: Flight): Flight[] =>
  itinerary.flights.filter(
    ({ kind, state, topic }) =>
      kind === 'event' && state === 'waiting' && (topic === layover.topic || topic === itinerary.topic),
  );

function afterLayover(world: World, origin: Itinerary, layover: Flight) {
  const { versionId, pipeline } = resumingPlace(world, origin, layover.toAgent);
  const edges = allEdges(edgesOf(world, origin));
  return {
    origin: 'layover',
    versionId,
    pipeline,
    generation: origin.generation,
    topic: layover.topic ?? origin.topic,
    treeId: origin.treeId,
    allowedEdges: Object.fromEntries(edges.map((edge) => [edgeName(edge), edge.approval])),
  } as const;
}

function afterSpawn({ versionId, pipeline, generation, scheduled, allowedEdges }: Itinerary) {
  return {
    origin: 'spawn',
    versionId,
    pipeline,
    generation: generation + 1,
    scheduled,
    allowedEdges,
  } as const;
}

/** Opens the itinerary that a spawn or a Layover leads to. It takes over what its parent had yet to reach. */
export function openFollowing(turn: Turn, parent: Itinerary, flight: Flight, opening: Opening): void {
  const isLayover = flight.kind === 'layover';
  const reachable = reachableFrom(edgesOf(turn.world, parent), flight.toAgent);
  const child = openItinerary(turn, {
    ...(isLayover ? afterLayover(turn.world, parent, flight) : afterSpawn(parent)),
    factory: parent.factory,
    entry: flight.toAgent,
    title: opening.title,
    ref: opening.ref ?? parent.ref,
    triggeredBy: parent.triggeredBy,
    parentId: parent.id,
    rootId: parent.rootId,
    flags: parent.flags,
    mustReach: parent.mustReach.filter(
      (agent) => reachable.has(agent) && !parent.runs.some((run) => run.agent === agent),
    ),
  });
  const flights = [flight, ...(isLayover ? eventsFor(parent, flight) : [])];
  queueTask(
    turn,
    child,
    flights.map((each) => carryOver(turn, each, child)),
  );
}

/** Starts new work for an event whose itinerary ended with no Layover. Later events wait on that work. */
export function openForEvent(turn: Turn, ended: Itinerary, event: Flight, later: Flight[]): void {
  const { title, ref, trigger } = must(event.opening, 'opening');
  const { by: triggeredBy, ...wayIn } = must(trigger, 'way in');
  const child = openItinerary(turn, {
    ...wayIn,
    factory: ended.factory,
    title,
    ref,
    triggeredBy,
    topic: event.topic,
  });
  queueTask(turn, child, [carryOver(turn, event, child)]);
  for (const next of later) carryOver(turn, next, child, { state: 'waiting', opening: next.opening });
}
