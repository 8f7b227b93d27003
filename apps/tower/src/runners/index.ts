import type { CliName, Runner } from '@layover/config';
import { LayoverError } from '../errors.ts';
import { clis } from './clis/index.ts';
import type { Cli } from './clis/types.ts';
import { fieldMeter, fieldMonitor } from './command/fields.ts';
import { commandLaunch } from './command/launch.ts';
import { parseObject } from './json.ts';
import { createReader } from './reader.ts';
import type { Launch, LaunchRequest, Message, Reader, ReaderContext } from './types.ts';

const named = (choice: CliName | 'none' | object | undefined): Cli | undefined =>
  typeof choice === 'string' && choice !== 'none' ? clis[choice] : undefined;

const cliOf = (runner: Runner): Cli | undefined =>
  runner.kind === 'preset' ? clis[runner.cli] : (named(runner.cost) ?? named(runner.providerErrors));

export function launchFor(request: LaunchRequest): Launch {
  const { runner } = request.agent;
  const cli = cliOf(runner);
  const payload = cli?.defuse?.(request.payload) ?? request.payload;
  if (runner.kind === 'preset')
    throw new LayoverError('invalid', `No preset for ${runner.cli} yet. Use a command.`);
  const own = commandLaunch(runner, { ...request, payload });
  const metering = cli?.metering?.(request);
  return {
    command: own.command,
    args: own.args,
    env: { ...request.env, ...metering?.env, ...own.env },
    files: { ...metering?.files, ...own.files },
    stdin: payload,
    stop: cli?.stop ?? { signal: 'SIGTERM', group: true },
  };
}

export function readerFor(runner: Runner, context: ReaderContext): Reader {
  const cli = cliOf(runner);
  if (runner.kind === 'preset') {
    return createReader({ cli, meter: cli?.meter(context), monitor: cli?.monitor(), isPreset: true });
  }
  const { cost, providerErrors } = runner;
  return createReader({
    cli,
    meter: typeof cost === 'object' ? fieldMeter(cost) : named(cost)?.meter(context),
    monitor:
      typeof providerErrors === 'object' ? fieldMonitor(providerErrors) : named(providerErrors)?.monitor(),
    isPreset: false,
  });
}

/** What one line of a transcript says. It keeps no state, so a viewer can start anywhere. */
export function messagesFor(runner: Runner, line: string): Message[] {
  const cli = cliOf(runner);
  if (!cli) return [{ kind: 'text', text: line }];
  if (line.trim() === '') return [];
  const event = parseObject(line);
  return (event && cli.messages(event)) ?? [{ kind: 'raw', text: line }];
}
