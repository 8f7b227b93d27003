import * as z from 'zod';
import { cliNames } from '../definition.ts';
import { access } from './settings.ts';
import {
  args,
  budget,
  command,
  commandList,
  duration,
  fields,
  key,
  limit,
  named,
  scalar,
  setting,
  text,
  variables,
} from './values.ts';

const reader = z.enum([...cliNames, 'none']);

export const mcpFlagTable = z.strictObject({
  flag: key(text, 'The option that takes the MCP settings, such as `--mcp-config`. Required.'),
  format: z
    .enum(['claude_json', 'codex_toml'])
    .default('claude_json')
    .describe('The form that the CLI reads.'),
  prefix: z.string().default('').describe("Text in front of the option's value, such as `@`."),
});

const costTable = z.strictObject({
  match: key(fields, 'Values that a JSON line must have to count.'),
  usd: key(text, 'The dotted path of the dollars.'),
  input: key(text, 'The dotted path of the input tokens.'),
  output: key(text, 'The dotted path of the output tokens.'),
  cache_read: key(text, 'The dotted path of the tokens read from the cache.'),
  cache_write: key(text, 'The dotted path of the tokens written to the cache.'),
  cumulative: z
    .union([z.boolean(), z.literal('conversation')])
    .default(false)
    .describe(
      "True if each line holds the run's total so far, `conversation` if that includes a resident's earlier runs.",
    ),
});

const errorsTable = z.strictObject({
  read: key(reader, 'A built-in reader, in place of the other keys.'),
  failed: key(z.array(fields), 'JSON lines that show that the model service failed.'),
  carried_on: key(z.array(fields), 'JSON lines that show that the CLI got past the failure.'),
  request_id: key(text, "The dotted path of the service's request id."),
});

export const runnerTable = z.strictObject({
  cli: key(z.enum(cliNames), 'A preset. Give this or `command`.'),
  args: key(args, 'More arguments for a preset.'),
  command: key(commandList, 'The program and its arguments, with placeholders.'),
  mcp: key(mcpFlagTable, 'How a `command` is told about MCP servers.'),
  cost: key(z.union([reader, costTable]), "How a `command`'s cost is read. `none` means that it is free."),
  conversation: key(text, "The dotted path of the conversation's id in a `command`'s JSON lines."),
  provider_errors: key(errorsTable, "How failures of the model service are read from a `command`'s output."),
});

export const serverTable = z.strictObject({
  command: key(command, 'The command of a stdio server. Give this or `url`.'),
  url: key(text, 'The address of a streamable HTTP server.'),
  env: named(scalar, 'Fixed variables for the server. No credentials.'),
  env_from: key(variables, 'Variables of the Tower that the server gets.'),
  headers_from: named(text, 'HTTP headers made from variables: `{ Authorization = "Bearer ${NAME}" }`.'),
});

export const agentTable = z.strictObject({
  description: key(z.string(), 'One line that tells other agents and people what this agent does.'),
  purpose: key(z.string(), 'A longer account of what it is for.'),
  runner: key(text, 'Its runner. By default the one in `[defaults]`, or the only one.'),
  model: key(text, "The model, in the CLI's spelling. By default, the CLI's choice."),
  effort: key(setting, "The reasoning effort, in the CLI's spelling."),
  context: key(setting, "The context size, in the CLI's spelling."),
  args: key(args, 'More arguments for the CLI.'),
  prompt: key(text, 'Its instructions. Give this or `prompt_file`.'),
  prompt_file: key(text, 'The file of its instructions, relative to `prompt_dir`.'),
  access: key(access, 'Whether it may change the working tree. By default, as in `[defaults]`.'),
  entry: z.boolean().default(false).describe('Whether it can be triggered directly.'),
  resident: z.boolean().default(false).describe("One run at a time, each continuing the CLI's conversation."),
  recovery: z
    .enum(['automatic', 'manual', 'never'])
    .default('automatic')
    .describe('Whether a failed or interrupted run is replaced. `manual` asks a person.'),
  fuel_usd: key(budget, 'The Fuel of itineraries that start here, unless the pipeline sets its own.'),
  ...duration('timeout', 'sec', "The longest that its runs may take. It outranks the pipeline's."),
  max_concurrent: key(limit, 'The most live runs of this agent.'),
  env_from: key(variables, 'Variables of the Tower that it gets, beside those in `[defaults]`.'),
  work_dir: key(text, 'A folder of its own to work in, relative to the file.'),
  mcp: named(serverTable, 'MCP servers of its own.'),
});
