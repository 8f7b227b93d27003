import * as z from 'zod';
import { notifyEvents } from '../definition.ts';
import {
  amount,
  budget,
  choices,
  command,
  count,
  duration,
  key,
  limit,
  names,
  setting,
  text,
  variable,
  variables,
} from './values.ts';

export const access = z.enum(['read-write', 'read-only']);

export const layoverTable = z.strictObject({
  name: key(text, "The factory's name on the Tower. By default, the name of the file's folder."),
  work_dir: text.default('workspace').describe('Where agents work, relative to the file.'),
  prompt_dir: text.default('prompts').describe('The folder of prompt files, relative to the file.'),
  http_addr: text.default('127.0.0.1:7878').describe('The host and port that `serve` listens on.'),
  ...duration('retention', 'days', 'How long history and transcripts are kept.', { fallback: '90d' }),
  timezone: key(text, "The IANA time zone of cron schedules. By default, the Tower's."),
});

export const workspaceTable = z.strictObject({
  repo: key(text, 'A git URL that the Tower clones instead of using `work_dir`.'),
  branch: key(text, 'The branch of `repo` that work starts from.'),
  setup: key(command, 'A command that prepares each new tree, such as `npm ci`.'),
  copy: key(names, 'Files that git ignores and each new tree needs, such as `.env`.'),
  ...duration('keep', 'days', 'How long a tree stays after its itinerary ends.', {
    fallback: '2d',
    mayBeZero: true,
  }),
});

export const defaultsTable = z.strictObject({
  runner: key(text, 'The runner of agents that name none.'),
  effort: key(setting, 'The reasoning effort of agents that set none.'),
  context: key(setting, 'The context size of agents that set none.'),
  access: access.default('read-write').describe('The access of agents that set none.'),
  env_from: key(variables, 'Variables of the Tower that every agent gets. `NAME?` may be unset.'),
  max_hops: limit.default(8).describe('Hops: the most flights on one path, counting the trigger.'),
  fuel_usd: budget.default(5).describe('Fuel: the dollars that one itinerary may spend.'),
  fuel_floor_usd: key(amount, 'No run starts with less Fuel left than this. By default, 5% of Fuel.'),
  max_runs: limit.default(64).describe('The most runs in one itinerary.'),
  ...duration('timeout', 'sec', 'The longest that a run may take.', { fallback: '15m' }),
  ...duration('idle_timeout', 'sec', 'The longest that a run may be silent outside a tool call.', {
    fallback: '10m',
  }),
  ...duration('stop_grace', 'sec', 'The time between asking a run to stop and killing it.', {
    fallback: '10s',
    mayBeZero: true,
  }),
  max_recovery_attempts: count
    .default(2)
    .describe('How often a failed run is replaced. 0 turns recovery off.'),
  ...duration('recovery_backoff', 'sec', 'The wait before the first replacement. It doubles each time.', {
    fallback: '30s',
    mayBeZero: true,
  }),
  max_concurrent_runs: limit.default(4).describe('Slots: the most live runs in the factory.'),
  max_spawn_generations: count.default(1).describe('How deep spawned itineraries may nest.'),
  max_spawns: count.default(64).describe('The most spawns and Layover wakes under one trigger.'),
});

export const reserveTable = z.strictObject({
  fuel_usd: amount
    .default(100)
    .describe('The dollars that the factory may spend in a window. 0 lifts the limit.'),
  ...duration('window', 'hours', 'The length of the rolling window.', { fallback: '24h' }),
});

export const rateTable = z.strictObject({
  input_usd: key(amount, 'Dollars per million input tokens. Required.'),
  output_usd: key(amount, 'Dollars per million output tokens. Required.'),
  cache_read_usd: key(amount, 'Dollars per million tokens read from the cache. By default, `input_usd`.'),
  cache_write_usd: key(amount, 'Dollars per million tokens written to the cache. By default, `input_usd`.'),
});

export const copilotTable = z.strictObject({
  usd_per_credit: amount.default(0.01).describe('The price of one AI credit.'),
});

export const learningsTable = z.strictObject({
  provisional_runs: limit.default(20).describe('How many runs a new learning is given to before it lapses.'),
  confirm_after: limit.default(3).describe('How many rediscoveries make a learning permanent.'),
  max_chars: limit.default(400).describe('The most characters in a learning.'),
  max_per_run: count.default(25).describe('The most learnings that one run is given.'),
  ...duration('keep_lapsed', 'days', 'How long a lapsed learning can be rediscovered.', {
    fallback: '14d',
    mayBeZero: true,
  }),
});

export const flagTable = z.strictObject({
  default: z.boolean().default(false).describe('The value when a trigger does not set the flag.'),
  description: key(z.string(), 'What the flag changes.'),
});

export const notifyTable = z.strictObject({
  url_from: key(variable, 'The variable that holds the URL to post to. Required.'),
  format: z.enum(['json', 'slack']).default('json').describe('The shape of the message.'),
  secret_from: key(variable, 'The variable that holds the secret to sign with.'),
  on: key(choices(notifyEvents), 'The events to send. By default, all but `finished`.'),
});
