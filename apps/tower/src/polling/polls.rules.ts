import type { Definition, Pipeline } from '@layover/config';
import { type Concern, type Factory, must, type ScheduleState } from '../engine/state.ts';
import type { Turn } from '../engine/turn.ts';
import type { World } from '../engine/world.ts';

/** How long past its timeout a Tower has to end a poll and store its lines, before another takes it. */
const leewayMs = 60_000;

export interface Poll {
  id: string;
  factory: string;
  pipeline: Pipeline;
  definition: Definition;
}

export type Failure = NonNullable<ScheduleState['pollFailure']>;

const mayPoll = (world: World, factory: string, pipeline: string): boolean =>
  !world.groundStopOver(factory) && !world.factory(factory).switchedOff.includes(pipeline);

function setState(turn: Turn, factory: Factory, pipeline: string, patch: Partial<ScheduleState>): void {
  const schedules = factory.schedules.map((state) =>
    state.pipeline === pipeline ? { ...state, ...patch } : state,
  );
  turn.setFactory(factory, { schedules });
}

export const claimOf = ({ poll }: ScheduleState) => (typeof poll === 'object' && poll ? poll : undefined);

/** A poll whose Tower has gone quiet is due again. */
export const afterLapse = (state: ScheduleState, now: number): ScheduleState =>
  (claimOf(state)?.until ?? Number.POSITIVE_INFINITY) <= now ? { ...state, poll: 'due' } : state;

export interface Poller {
  towerId: string;
  isRunning(factory: string, pipeline: string): boolean;
}

/** The polls that are due, and those that this Tower had claimed before it was restarted. */
export function openTo(world: World, { towerId, isRunning }: Poller) {
  return [...world.factories.values()].flatMap((factory) =>
    factory.schedules
      .filter((state) => state.poll === 'due' || claimOf(state)?.towerId === towerId)
      .filter(({ pipeline }) => !isRunning(factory.name, pipeline))
      .map(({ pipeline }) => ({ factory, name: pipeline })),
  );
}

export function claimPolls(turn: Turn, poller: Poller): Poll[] {
  return openTo(turn.world, poller).flatMap(({ factory, name }) => {
    if (!mayPoll(turn.world, factory.name, name)) {
      setState(turn, factory, name, { poll: null });
      return [];
    }
    const definition = turn.world.definitionOf(factory);
    const pipeline = must(definition.pipelines.get(name), `pipeline ${name}`);
    const id = turn.id('pol');
    const until = turn.now + must(pipeline.pollTimeoutMs, 'poll timeout') + leewayMs;
    setState(turn, factory, name, { poll: { id, towerId: poller.towerId, until } });
    return { id, factory: factory.name, pipeline, definition };
  });
}

/** `failure` is null if the command worked, and left out if it was cut off and so proved nothing. */
export function endPoll(
  turn: Turn,
  poll: Poll,
  end: { detail: string; failure?: Failure | null; again?: boolean },
): void {
  const factory = turn.world.factory(poll.factory);
  const pipeline = poll.pipeline.name;
  const { detail, failure, again } = end;
  turn.records.ticks.push({
    id: `tck_${poll.id.slice(4)}`,
    factory: factory.name,
    pipeline,
    at: turn.now,
    skipped: false,
    detail,
  });
  const state = factory.schedules.find((each) => each.pipeline === pipeline);
  if (!state || !turn.world.definitionOf(factory).pipelines.get(pipeline)?.poll) return;
  if (claimOf(state)?.id === poll.id) setState(turn, factory, pipeline, { poll: again ? 'due' : null });
  if (failure !== undefined) setState(turn, factory, pipeline, { pollFailure: failure });
}

export const aboutPolls = ({ name, schedules }: Factory): Concern[] =>
  schedules.flatMap(({ pipeline, pollFailure }) =>
    pollFailure
      ? {
          key: `poll:${name}:${pipeline}`,
          kind: 'help',
          category: 'poll',
          subject: pipeline,
          summary: `The poll of pipeline ${pipeline} ${pollFailure.cause}`,
          detail:
            `Mend the command. It is tried again on each tick, and this request goes once it works.\n\n${pollFailure.output}`.trim(),
        }
      : [],
  );
