import type { Definition, Pipeline } from '@layover/config';
import { type Factory, must, type ScheduleState } from '../engine/state.ts';
import type { Turn } from '../engine/turn.ts';
import { isUnderWay } from '../itineraries/holds.rules.ts';
import { trigger } from '../itineraries/trigger.rules.ts';
import { afterLapse, claimOf } from '../polling/polls.rules.ts';
import { counted, timeOf } from '../text.ts';
import { nextTick } from './calendar.ts';
import { collectLayovers } from './layovers.rules.ts';

/** A definition's schedules. One that has not changed keeps its next tick. */
export function planSchedules(
  definition: Definition,
  earlier: ScheduleState[],
  now: number,
): ScheduleState[] {
  return [...definition.pipelines.values()].flatMap(({ name, schedule, poll: command }) => {
    if (!schedule) return [];
    const rule = JSON.stringify([schedule, 'cron' in schedule ? definition.timezone : null]);
    const before = earlier.find((state) => state.pipeline === name);
    const { nextAt, skipsInARow } =
      before?.rule === rule
        ? before
        : { nextAt: nextTick(schedule, now, definition.timezone), skipsInARow: 0 };
    // A poll that is running stays claimed, whatever became of its schedule.
    const polling = command && { poll: before?.poll ?? null, pollFailure: before?.pollFailure ?? null };
    return { pipeline: name, rule, nextAt, skipsInARow, ...polling };
  });
}

function reasonToSkip(
  turn: Turn,
  factory: Factory,
  pipeline: Pipeline,
  state: ScheduleState,
): string | undefined {
  if (turn.world.groundStopOver(factory.name)) return 'A Ground Stop was engaged.';
  if (claimOf(state)) return 'The poll of an earlier tick was still running.';
  if (pipeline.overlap === 'allow' || pipeline.resumes) return undefined;
  const busy = turn.world
    .itinerariesOf(factory.name)
    .find(
      (itinerary) => itinerary.scheduled && itinerary.pipeline === pipeline.name && isUnderWay(itinerary),
    );
  return busy && `Work from an earlier tick was still under way: ${busy.id}.`;
}

function fire(turn: Turn, factory: Factory, pipeline: Pipeline, due: number): string {
  if (pipeline.resumes)
    return `Collected ${counted(collectLayovers(turn, factory, pipeline.name), 'Layover')}.`;
  const body = `Scheduled tick of pipeline ${pipeline.name}, due at ${timeOf(due)}.`;
  const started = trigger(turn, factory, { name: pipeline.name, body, origin: 'schedule', by: 'schedule' });
  return `Started ${started.itineraryId}.`;
}

/** Takes each due schedule's tick once, however long the Tower was away. */
export function fireSchedules(turn: Turn, factory: Factory): void {
  const definition = turn.world.definitionOf(factory);
  const schedules = factory.schedules.map((stored): ScheduleState => {
    const state = afterLapse(stored, turn.now);
    const due = state.nextAt;
    if (due === null || due > turn.now) return state;
    const pipeline = must(definition.pipelines.get(state.pipeline), `pipeline ${state.pipeline}`);
    const nextAt = nextTick(must(pipeline.schedule, 'schedule'), turn.now, definition.timezone, due);
    if (factory.switchedOff.includes(pipeline.name)) return { ...state, nextAt, skipsInARow: 0 };

    const skip = reasonToSkip(turn, factory, pipeline, state);
    if (pipeline.poll && skip === undefined) {
      if (pipeline.resumes) collectLayovers(turn, factory, pipeline.name);
      // The Tower that runs the command records the tick, with what came of it.
      return { ...state, nextAt, skipsInARow: 0, poll: 'due' };
    }
    turn.records.ticks.push({
      id: turn.id('tck'),
      factory: factory.name,
      pipeline: pipeline.name,
      at: turn.now,
      skipped: skip !== undefined,
      detail: skip ?? fire(turn, factory, pipeline, due),
    });
    // Skips under a Ground Stop are what a person asked for, and alarm nobody.
    const overlapped = skip !== undefined && !turn.world.groundStopOver(factory.name);
    return { ...state, nextAt, skipsInARow: overlapped ? state.skipsInARow + 1 : 0 };
  });
  turn.setFactory(factory, { schedules });
}

/** A pipeline that is off takes no trigger and wakes no Layover. What is under way finishes. */
export function switchPipeline(turn: Turn, factory: Factory, pipeline: string, on: boolean): void {
  const others = factory.switchedOff.filter((name) => name !== pipeline);
  turn.setFactory(factory, { switchedOff: on ? others : [...others, pipeline] });
  turn.reviewAllOf(factory);
}
