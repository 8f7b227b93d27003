import { type Definition, flagsFor } from '@layover/config';
import {
  type Factory,
  type Flight,
  type Itinerary,
  must,
  type Opening,
  oldestFirst,
} from '../engine/state.ts';
import type { Turn } from '../engine/turn.ts';
import type { World } from '../engine/world.ts';
import { LayoverError } from '../errors.ts';
import { addFlight } from '../routing/add-flight.rules.ts';
import { queueTask } from '../runs/tasks.rules.ts';
import { firstLine, listed } from '../text.ts';
import { isAsleep, isAtWork } from '../time/layovers.rules.ts';
import { openItinerary } from './open.rules.ts';

type WayIn = NonNullable<Opening['trigger']>;

export interface Trigger extends Pick<WayIn, 'origin' | 'by'> {
  /** A pipeline, or an `entry` agent. */
  name: string;
  body: string;
  flags?: Record<string, boolean>;
  key?: string;
  topic?: string;
  ref?: string;
  /** Whether it comes from a token that is limited to this pipeline. */
  limited?: boolean;
  /** Whether it is only for work that holds its topic. */
  wakeOnly?: boolean;
}

/** What an event or a poll's line asks for. */
export type Work = Pick<Trigger, 'body' | 'key' | 'topic' | 'ref'>;

export class TopicUnclaimed extends LayoverError {
  constructor() {
    super('not_found', 'No work with its topic is waiting or under way, and this pipeline is wake_only.');
  }
}

function entryFor(definition: Definition, name: string): Pick<WayIn, 'pipeline' | 'entry'> {
  const { pipelines, agents } = definition;
  const pipeline = pipelines.get(name);
  if (pipeline?.entry) return { pipeline: name, entry: pipeline.entry };
  if (!pipeline && agents.get(name)?.entry) return { pipeline: null, entry: name };
  const ways = [...pipelines.values(), ...agents.values()]
    .filter(({ entry }) => entry)
    .map((way) => way.name);
  const cause = pipeline
    ? `Pipeline ${name} only resumes Layovers.`
    : agents.has(name)
      ? `Agent ${name} is not an entry agent.`
      : `There is no pipeline or entry agent named "${name}".`;
  throw new LayoverError(
    agents.has(name) || pipeline ? 'invalid' : 'not_found',
    `${cause} You can trigger ${listed(ways)}.`,
  );
}

/** Refuses a trigger that the factory cannot take. */
export function wayInFor(world: World, factory: Factory, { name, flags = {}, origin, by }: Trigger): WayIn {
  const definition = world.definitionOf(factory);
  const way = entryFor(definition, name);
  const declared = flagsFor(definition, way.pipeline);
  const unknown = Object.keys(flags).find((flag) => !declared.has(flag));
  if (unknown !== undefined) {
    const known = declared.size > 0 ? `Its flags are ${listed(declared.keys())}.` : 'It declares no flags.';
    throw new LayoverError('invalid', `${name} has no flag "${unknown}". ${known}`);
  }
  if (world.groundStopOver(factory.name)) {
    throw new LayoverError(
      'conflict',
      'A Ground Stop is engaged, so no trigger is taken. Release it with `layover ground-stop --release`.',
    );
  }
  if (way.pipeline !== null && factory.switchedOff.includes(way.pipeline)) {
    throw new LayoverError(
      'conflict',
      `Pipeline ${name} is switched off. Switch it on with \`layover switch ${name} on\`.`,
    );
  }
  return { ...way, flags, origin, by, versionId: must(factory.versionId, 'active version') };
}

/** How a limited token's topic is stored, so that its work cannot attract another pipeline's events. */
export const fencedTopic = (pipeline: string, topic: string): string => `@${pipeline}/${topic}`;

function holderOf(world: World, factory: Factory, topic: string, { name, limited }: Trigger) {
  const topics = [topic, fencedTopic(name, topic)];
  const isAsked = (held: string | null) => held !== null && topics.includes(held);
  const itineraries = oldestFirst(topics.flatMap((each) => [...world.withTopic(each)])).filter(
    (each) => each.factory === factory.name && (!limited || each.pipeline === name),
  );
  const waitsFor = (itinerary: Itinerary) =>
    itinerary.flights.some((flight) => isAsleep(flight) && isAsked(flight.topic ?? itinerary.topic));
  return (
    itineraries.find(waitsFor) ??
    itineraries.findLast((itinerary) => isAsked(itinerary.topic) && !itinerary.closing && isAtWork(itinerary))
  );
}

/** Starts an itinerary, unless the trigger's topic belongs to work that is waiting or under way. */
export function trigger(turn: Turn, factory: Factory, request: Trigger): Flight {
  const wayIn = wayInFor(turn.world, factory, request);
  const { body, key = null, topic: asked = null, ref = null } = request;
  const title = firstLine(body);
  const holder = asked === null ? undefined : holderOf(turn.world, factory, asked, request);
  if (!holder && request.wakeOnly) throw new TopicUnclaimed();
  const fenced = asked === null ? null : fencedTopic(request.name, asked);
  const topic = (holder ? holder.topic === fenced : request.limited) ? fenced : asked;
  if (holder) {
    return addFlight(turn, holder, {
      kind: 'event',
      toAgent: wayIn.entry,
      bodyId: turn.keep(holder, body),
      state: 'waiting',
      opening: { title, key, ref, trigger: wayIn },
      topic,
    });
  }
  const { by: triggeredBy, ...seed } = wayIn;
  const itinerary = openItinerary(turn, { ...seed, factory: factory.name, title, triggeredBy, topic, ref });
  const bodyId = turn.keep(itinerary, body);
  const flight = addFlight(turn, itinerary, { kind: 'trigger', toAgent: wayIn.entry, bodyId });
  queueTask(turn, itinerary, [flight]);
  return flight;
}
