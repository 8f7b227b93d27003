import { formatMoney, isFree } from '@layover/config';
import type { Factory, Itinerary, Run, Task } from '../engine/state.ts';
import type { World } from '../engine/world.ts';
import { reservationFor, unreservedFuel } from '../money/fuel.rules.ts';
import { pauseOf } from '../recovery/pauses.rules.ts';
import { counted, timeOf } from '../text.ts';

/** The working tree that a task's runs write to, if they write. */
export function treeOf(world: World, itinerary: Itinerary, task: Task): string | null {
  const agent = world.agentOf(itinerary, task.agent);
  if (agent.access === 'read-only') return null;
  return agent.workDir ?? itinerary.treeId ?? world.definitionOf(itinerary).workDir;
}

function writerIn(world: World, tree: string | null): string | undefined {
  if (tree === null) return undefined;
  for (const run of world.liveRuns.values()) {
    if (run.tree === tree) return `Waiting for ${run.agent} (${run.id}), which is writing to the same tree.`;
  }
  return undefined;
}

function isFull(live: Set<Run>, limit: number | undefined, counts: (run: Run) => boolean): boolean {
  return limit !== undefined && live.size >= limit && [...live].filter(counts).length >= limit;
}

/** What keeps every task of a factory from starting. */
export function factoryObstacle(world: World, factory: Factory): string | undefined {
  if (world.groundStopOver(factory.name)) return 'Waiting for the Ground Stop to be released.';
  const slots = world.definitionOf(factory).defaults.maxConcurrentRuns;
  const taken = world.activity(factory.name).live.size >= slots;
  return taken ? `Waiting for a Slot: the factory has ${slots}, all in use.` : undefined;
}

/** What keeps a task from starting, and with it every task in its lane. */
export function laneObstacle(world: World, task: Task, now: number): string | undefined {
  const itinerary = world.itinerary(task.itineraryId);
  const factory = world.factory(itinerary.factory);
  const agent = world.agentOf(itinerary, task.agent);
  const { live } = world.activity(factory.name);
  const active = world.definitionOf(factory);

  const pause = pauseOf(factory, agent.runner.name);
  if (pause) {
    const paused = `Runner ${pause.runner} is paused`;
    if (pause.probeRunId) return `${paused} while ${pause.probeRunId} probes the model service.`;
    if (pause.until === null) return `${paused} until a person has dealt with this: ${pause.detail}`;
    if (pause.until > now) return `${paused} until ${timeOf(pause.until)}: ${pause.detail}`;
  }
  const pipelineSlots = active.pipelines.get(itinerary.pipeline ?? '')?.maxConcurrentRuns;
  if (isFull(live, pipelineSlots, (run) => run.pipeline === itinerary.pipeline)) {
    return `Waiting for a Slot: pipeline ${itinerary.pipeline} has ${pipelineSlots}, all in use.`;
  }
  const atOnce = agent.resident ? 1 : (active.agents.get(agent.name) ?? agent).maxConcurrent;
  if (isFull(live, atOnce, (run) => run.agent === agent.name)) {
    return `Waiting its turn: ${agent.name} has ${counted(atOnce ?? 0, 'run')} at a time.`;
  }
  const sharesTree = itinerary.treeId === null || agent.workDir !== undefined;
  return sharesTree ? writerIn(world, treeOf(world, itinerary, task)) : undefined;
}

/** What keeps this one task from starting, the Reserve aside. */
export function taskObstacle(world: World, task: Task, now: number): string | undefined {
  if (task.notBefore !== null && task.notBefore > now) {
    return `Backing off after a failure, until ${timeOf(task.notBefore)}.`;
  }
  const itinerary = world.itinerary(task.itineraryId);
  const reservation = reservationFor(world, task);
  if (!isFree(world.agentOf(itinerary, task.agent)) && reservation > unreservedFuel(itinerary)) {
    return `Waiting for other runs to settle: it needs ${formatMoney(reservation)} of the Fuel that they have reserved.`;
  }
  return itinerary.treeId === null ? undefined : writerIn(world, treeOf(world, itinerary, task));
}
