import * as z from 'zod';
import { flagTable } from './settings.ts';
import {
  args,
  budget,
  command,
  duration,
  fieldChoices,
  key,
  limit,
  named,
  names,
  setting,
  text,
  variable,
} from './values.ts';

export const webhookTable = z.strictObject({
  secret_from: key(variable, 'The variable that holds the signing secret. Required.'),
  events: key(names, 'The event types to accept. By default, all.'),
  when: key(fieldChoices, 'The value, or one of the values, that each field of the event must have.'),
  body: key(text, "A template for the flight's body."),
  key: key(text, 'A template for the key. A key that the pipeline has seen starts nothing.'),
  topic: key(text, 'A template for the topic, which wakes a Layover booked with it.'),
  ref: key(text, 'A template for the git ref that the work starts from.'),
  wake_only: key(
    z.boolean(),
    'Whether an event is ignored unless work with its topic is waiting or under way.',
  ),
});

export const triggerTable = z.strictObject({
  ...duration('every', 'sec', 'The time between ticks, a minute or more.'),
  cron: key(text, "A five-field cron expression, in the factory's time zone."),
  poll: key(command, 'A command run on each tick. Each JSON line that it prints is a trigger.'),
  ...duration('poll_timeout', 'sec', 'The longest that `poll` may run.', { fallback: '1m' }),
  webhook: key(webhookTable, 'Accepts signed events at `/hooks/FACTORY/PIPELINE`.'),
});

const overrideTable = z.strictObject({
  model: key(text, "Replaces the agent's model."),
  effort: key(setting, "Replaces the agent's effort."),
  context: key(setting, "Replaces the agent's context."),
  args: key(args, "Added to the agent's arguments."),
});

export const pipelineTable = z.strictObject({
  description: key(z.string(), 'What the pipeline is for.'),
  entry: key(text, 'The agent that gets the trigger. Required unless `resumes` is true.'),
  trigger: z
    .union([z.enum(['manual']), triggerTable])
    .default('manual')
    .describe('What starts it, beside `layover trigger`.'),
  overlap: z
    .enum(['skip', 'allow'])
    .default('skip')
    .describe("What a tick does while the last one's work is under way."),
  workspace: z
    .enum(['shared', 'per-itinerary'])
    .default('shared')
    .describe('`per-itinerary` gives each itinerary a git tree and branch of its own.'),
  resumes: z.boolean().default(false).describe('Whether its ticks collect Layovers that are due.'),
  routes_from: key(names, 'Pipelines whose routes it may use too.'),
  flags: named(flagTable, 'Flags of its own, with the keys of `[flags]`.'),
  must_reach: key(names, 'Agents that an itinerary must reach, or it has failed.'),
  max_hops: key(limit, 'Replaces the default Hops.'),
  fuel_usd: key(budget, 'Replaces the default Fuel.'),
  max_runs: key(limit, 'Replaces the default `max_runs`.'),
  ...duration('timeout', 'sec', 'Replaces the default timeout of each run.'),
  reserve_usd: key(budget, 'Its share of the Reserve.'),
  max_concurrent_runs: key(limit, 'The most live runs of this pipeline.'),
  agents: named(overrideTable, 'Settings of agents in this pipeline alone.'),
});

export const routeTable = z.strictObject({
  from: key(names, 'The senders. Required.'),
  to: key(names, 'The receivers. Required.'),
  mode: z
    .enum(['async', 'spawn'])
    .default('async')
    .describe('`spawn` opens a new itinerary, with fresh rails, for each flight.'),
  join: key(
    z.enum(['all', 'any', 'dispatched']),
    'Wakes the receiver once: when all senders have sent, when the first has, or when nothing can bring more.',
  ),
  ...duration('timeout', 'sec', 'The longest that a join waits.'),
  pipelines: key(names, 'The pipelines that it serves. By default, every itinerary.'),
  approval: z.boolean().default(false).describe('Whether each flight waits for a person.'),
});
