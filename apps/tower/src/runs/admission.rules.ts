import { isFree, settingsFor } from '@layover/config';
import { Lanes } from '../engine/lanes.ts';
import type { Factory, Task } from '../engine/state.ts';
import type { Turn } from '../engine/turn.ts';
import type { World } from '../engine/world.ts';
import { reservationFor } from '../money/fuel.rules.ts';
import { Reserve } from '../money/reserve.rules.ts';
import { makeProbe } from '../recovery/pauses.rules.ts';
import { noTokens } from '../runners/tokens.ts';
import { factoryObstacle, laneObstacle, taskObstacle, treeOf } from './obstacles.rules.ts';
import { moveTask } from './tasks.rules.ts';

/** The one way in which a run comes to be. A Tower claims it through its job, and starts its process. */
function startRun(turn: Turn, factory: Factory, task: Task): void {
  const { world } = turn;
  const itinerary = world.itinerary(task.itineraryId);
  const { pipeline, versionId } = itinerary;
  const agent = settingsFor(world.definitionOf(itinerary), pipeline, world.agentOf(itinerary, task.agent));
  const id = turn.id('run');
  turn.addRun({
    id,
    itineraryId: itinerary.id,
    ordinal: itinerary.runs.length,
    task: task.ordinal,
    factory: factory.name,
    versionId,
    pipeline,
    agent: agent.name,
    runner: agent.runner.name,
    model: agent.model ?? null,
    attempt: task.attempt,
    hop: task.hop,
    status: 'starting',
    detail: 'Waiting for a Tower that has room for it.',
    stop: null,
    tree: treeOf(world, itinerary, task),
    jobId: null,
    towerId: null,
    machineId: null,
    settledElsewhere: false,
    process: null,
    tokenHash: null,
    payloadId: null,
    free: isFree(agent),
    reservation: reservationFor(world, task),
    cost: 0,
    costSource: 'reported',
    charged: 0,
    tokens: noTokens,
    exitCode: null,
    createdAt: turn.now,
    startedAt: null,
    endedAt: null,
  });
  turn.setTask(task, { placed: false, notBefore: null });
  moveTask(turn, task, 'live');
  makeProbe(turn, factory, agent.runner.name, id);
}

interface Cursor {
  lane: readonly Task[];
  position: number;
}

const ticketAt = ({ lane, position }: Cursor): string => (lane[position] as Task).ticket;

/** The position of the first task from `position` on that nothing of its own holds up, else the lane's end. */
function nextFree(world: World, { lane, position }: Cursor, now: number): number {
  const blocked = new Set<string>();
  for (let at = position; at < lane.length; at++) {
    const task = lane[at] as Task;
    if (blocked.has(task.itineraryId)) continue;
    if (!taskObstacle(world, task, now)) return at;
    // Back-off aside, what holds up a task holds up its itinerary's others in the lane.
    if (task.notBefore === null) blocked.add(task.itineraryId);
  }
  return lane.length;
}

/** The work that the Reserve has held, and now has room for. */
function heldLanes(world: World, factory: Factory, reserve: Reserve, now: number) {
  const lanes = new Lanes();
  for (const { sample, tasks } of world.activity(factory.name).heldByReserve.groups()) {
    if (reserve.answerTo(sample) !== 'covered' || laneObstacle(world, sample, now)) continue;
    for (const task of tasks) lanes.add(world.itinerary(task.itineraryId), task);
  }
  return lanes.all();
}

/** Starts queued work, oldest first. A task that cannot start is passed over, and holds up no other. */
export function admit(turn: Turn, factory: Factory): void {
  const { world, now } = turn;
  if (factoryObstacle(world, factory)) return;
  const reserve = new Reserve(world, factory, now);
  const lanes = [...world.activity(factory.name).queue.all(), ...heldLanes(world, factory, reserve, now)];
  let cursors: Cursor[] = lanes.map((lane) => ({ lane, position: 0 }));

  while (cursors.length > 0 && !factoryObstacle(world, factory)) {
    const cursor = cursors.reduce((a, b) => (ticketAt(a) <= ticketAt(b) ? a : b));
    const task = cursor.lane[cursor.position] as Task;
    if (laneObstacle(world, task, now)) cursor.position = cursor.lane.length;
    else if (taskObstacle(world, task, now)) cursor.position = nextFree(world, cursor, now);
    else {
      // A queued task that starts or is held leaves its lane, which moves the cursor on.
      if (task.state === 'held') cursor.position++;
      const answer = reserve.answerTo(task);
      if (answer === 'covered') startRun(turn, factory, task);
      else if (answer === 'refused') moveTask(turn, task, 'held', 'reserve');
      // Those behind it reserve alike, so they too wait for a live run to settle.
      else if (task.state === 'queued') cursor.position = cursor.lane.length;
    }
    if (cursor.position >= cursor.lane.length) cursors = cursors.filter((other) => other !== cursor);
  }
}

/** Whether queued work is short of the Reserve only by what live runs have reserved. */
export function waitsOnReservations(world: World, factory: Factory, reserve: Reserve, now: number): boolean {
  if (factoryObstacle(world, factory)) return false;
  return world
    .activity(factory.name)
    .queue.all()
    .some((lane) => {
      if (laneObstacle(world, lane[0] as Task, now)) return false;
      const next = lane[nextFree(world, { lane, position: 0 }, now)];
      return next !== undefined && reserve.answerTo(next) === 'reserved_by_others';
    });
}

/** Why a queued task has not started, from the same checks that admission makes. */
export function whyQueued(world: World, task: Task, now: number): string {
  const itinerary = world.itinerary(task.itineraryId);
  const factory = world.factory(itinerary.factory);
  const obstacle =
    factoryObstacle(world, factory) ?? laneObstacle(world, task, now) ?? taskObstacle(world, task, now);
  if (obstacle) return obstacle;
  const reserve = new Reserve(world, factory, now);
  const lane = world.activity(factory.name).queue.laneOf(itinerary, task);
  return lane.some((each) => reserve.answerTo(each) === 'reserved_by_others')
    ? 'Waiting for other runs to settle: they have reserved what is left of the Reserve.'
    : 'Waiting for a Tower that starts runs. Start one with `layover serve`.';
}
