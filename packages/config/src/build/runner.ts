import type { CommandRunner, FieldMatch, Runner } from '../definition.ts';
import { knownCli } from '../known-cli.ts';
import { mcpFlagTable } from '../schema/agents.ts';
import type { Entry } from '../schema/file.ts';
import type { Fields, Scalar } from '../schema/values.ts';
import { dotted, filled, list } from './values.ts';

type Written = Entry<'runners'>;

const fieldMatch = (fields?: Fields<Scalar>): FieldMatch => Object.fromEntries(dotted(fields));

function buildCost(cost: Written['cost']): CommandRunner['cost'] {
  if (typeof cost !== 'object') return cost;
  return {
    match: fieldMatch(cost.match),
    usd: cost.usd,
    input: cost.input,
    output: cost.output,
    cacheRead: cost.cache_read,
    cacheWrite: cost.cache_write,
    cumulative: cost.cumulative ?? false,
  };
}

function buildErrors(errors: Written['provider_errors']): CommandRunner['providerErrors'] | undefined {
  if (!errors || errors.read) return errors?.read;
  return {
    failed: list(errors.failed).map(fieldMatch),
    carriedOn: list(errors.carried_on).map(fieldMatch),
    requestId: errors.request_id,
  };
}

export function buildRunner(runner: Written, name: string): Runner {
  if (runner.cli) return { kind: 'preset', name, cli: runner.cli, args: list(runner.args) };
  const command = runner.command ?? [];
  const cli = knownCli(command);
  const { flag, format, prefix } = filled(mcpFlagTable, runner.mcp);
  return {
    kind: 'command',
    name,
    command,
    mcp: flag === undefined ? undefined : { flag, format, prefix },
    cost: buildCost(runner.cost) ?? cli,
    conversation: runner.conversation,
    providerErrors: buildErrors(runner.provider_errors) ?? cli ?? 'none',
  };
}
