import { toUsd } from '@layover/config';
import { costView, iso } from '../api/values.ts';
import type { Tower } from '../context.ts';
import { loadItineraries } from '../engine/load.ts';
import { type Flight, type Itinerary, type ItineraryRow, lastRunOf, type Task } from '../engine/state.ts';
import { World } from '../engine/world.ts';
import { fuelLeft } from '../money/fuel.rules.ts';
import { deadlineOf } from '../routing/barriers.rules.ts';
import { whyQueued } from '../runs/admission.rules.ts';
import { runsUsed } from '../runs/tasks.rules.ts';
import { runView } from '../runs/view.ts';
import { clip, listed } from '../text.ts';
import { isBooked, whyAsleep } from '../time/layovers.rules.ts';
import { withWorkspaces } from '../workspaces/view.ts';
import { describeGivenUp } from './concerns.rules.ts';
import { itineraryIdOf, notFound } from './find.ts';
import { explainHold } from './holds.rules.ts';
import { loadReports, loadTexts, type Report } from './texts.ts';

const previewLength = 400;

export const summaryView = (row: ItineraryRow) => ({
  id: row.id,
  factory: row.factory,
  pipeline: row.pipeline,
  entry: row.entry,
  title: row.title,
  state: row.state,
  detail: row.detail,
  cost: costView(row.cost, row.costSource),
  origin: row.origin,
  triggeredBy: row.triggeredBy,
  parentId: row.parentId,
  rootId: row.rootId,
  topic: row.topic,
  createdAt: iso(row.createdAt),
  endedAt: iso(row.endedAt),
});

export const reportView = ({ runId, agent, headline, body, outcome, data, createdAt }: Report) => ({
  runId,
  agent,
  headline,
  body,
  outcome,
  data: data === null ? undefined : (JSON.parse(data) as unknown),
  createdAt: iso(createdAt),
});

export function whyWaiting(world: World, itinerary: Itinerary, task: Task, now: number): string | null {
  if (task.hold === 'reserve')
    return world.factory(itinerary.factory).reserveHold?.detail ?? 'Held by the Reserve.';
  if (task.hold) return explainHold(world, itinerary, task.hold, 'It');
  return task.state === 'queued' ? whyQueued(world, task, now) : null;
}

function whyNotDelivered(world: World, itinerary: Itinerary, flight: Flight, now: number): string | null {
  const task = itinerary.tasks[flight.task ?? -1];
  if (task && flight.state !== 'delivered') return whyWaiting(world, itinerary, task, now);
  if (flight.hold) return explainHold(world, itinerary, flight.hold, 'It');
  if (isBooked(flight)) return whyAsleep(world, flight, now) ?? 'Due now.';
  if (flight.state === 'waiting') return "Waiting for this itinerary's next Layover, or its end.";
  const barrier = flight.state === 'parked' && itinerary.barriers.find(({ key }) => key === flight.barrier);
  if (!barrier) return null;
  return barrier.state === 'open'
    ? `Parked at the join, for ${listed(barrier.missing)}.`
    : describeGivenUp(barrier);
}

function detailView(world: World, itinerary: Itinerary, now: number) {
  const root = world.itinerary(itinerary.rootId);
  const waiting = itinerary.tasks.flatMap((task) => {
    const reason = whyWaiting(world, itinerary, task, now);
    const replaces = lastRunOf(itinerary, task)?.id ?? null;
    return reason ? { task: task.ordinal, agent: task.agent, heldBy: task.hold, reason, replaces } : [];
  });
  const queued = itinerary.detail.startsWith('Queued') && waiting.find(({ heldBy }) => heldBy === null);
  const flights = itinerary.flights.map((flight) => ({
    id: flight.id,
    kind: flight.kind,
    from: flight.fromAgent,
    fromRunId: flight.fromRunId,
    to: flight.toAgent,
    state: flight.state,
    heldBy: flight.hold,
    detail: whyNotDelivered(world, itinerary, flight, now) ?? flight.detail,
    hop: flight.hop,
    task: flight.task,
    childId: flight.childId,
    topic: flight.topic,
    dueAt: iso(flight.dueAt),
    createdAt: iso(flight.createdAt),
    bodyId: flight.bodyId,
  }));
  return {
    ...summaryView(itinerary),
    detail: queued ? `${itinerary.detail} ${queued.reason}` : itinerary.detail,
    versionId: itinerary.versionId,
    flags: itinerary.flags,
    ref: itinerary.ref,
    rails: {
      hops: {
        used: itinerary.runs.reduce((most, { hop }) => Math.max(most, hop), 0),
        limit: itinerary.maxHops,
      },
      runs: { used: runsUsed(itinerary), limit: itinerary.maxRuns },
      fuelUsd: { used: toUsd(itinerary.fuel - fuelLeft(itinerary)), limit: toUsd(itinerary.fuel) },
      spawns: { used: root.spawnsUsed, limit: root.maxSpawns },
    },
    runs: itinerary.runs.map(runView),
    flights,
    waiting,
    barriers: itinerary.barriers.map((barrier) => ({
      agent: barrier.agent,
      state: barrier.state,
      missing: barrier.missing,
      timesOutAt: iso(deadlineOf(barrier)),
    })),
  };
}

/** One that is not open needs nothing of the engine's, so reading history never waits for its lock. */
async function viewFromDatabase({ db, now }: Tower, id: string) {
  const world = new World();
  await db.transaction((tx) => loadItineraries(tx, world, [id]), { isolationLevel: 'repeatable read' });
  const itinerary = world.itineraries.get(id);
  if (!itinerary) throw notFound('itinerary', id);
  return itinerary.open ? undefined : detailView(world, itinerary, now());
}

/** All about an itinerary, named by its own id or by that of anything in it. */
export async function showItinerary(tower: Tower, anyId: string) {
  const { engine, db } = tower;
  const id = await itineraryIdOf(db, anyId);
  let view: ReturnType<typeof detailView> | undefined;
  while (!view) {
    view =
      (await engine.read((world, now) => {
        const itinerary = world.itineraries.get(id);
        return itinerary && detailView(world, itinerary, now);
      })) ?? (await viewFromDatabase(tower, id));
  }
  const [textOf, stored, workspaces] = await Promise.all([
    loadTexts(
      db,
      view.rootId,
      view.flights.map(({ bodyId }) => bodyId),
      previewLength + 1,
    ),
    loadReports(db, id),
    withWorkspaces(db, view),
  ]);
  const flights = view.flights.map(({ bodyId, ...flight }) => ({
    ...flight,
    preview: clip(textOf(bodyId), previewLength),
  }));
  const reports = stored.map(reportView);
  return {
    ...view,
    ...workspaces,
    flights: flights.filter(({ dueAt }) => dueAt === null),
    layovers: flights.filter(({ dueAt }) => dueAt !== null),
    reports,
    result: reports.at(-1) ?? null,
  };
}
