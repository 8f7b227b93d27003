import type { CliName, Runner } from '@layover/config';
import { clis } from './clis/index.ts';
import type { Cli, Resumption } from './clis/types.ts';
import { fieldMeter, fieldMonitor } from './command/fields.ts';
import { commandLaunch } from './command/launch.ts';
import { parseObject } from './json.ts';
import { createReader } from './reader.ts';
import type { Launch, LaunchRequest, Message, Reader, ReaderContext } from './types.ts';

export { removeScratch, writeRunFiles } from './files.ts';

const named = (choice: CliName | 'none' | object | undefined): Cli | undefined =>
  typeof choice === 'string' && choice !== 'none' ? clis[choice] : undefined;

const cliOf = (runner: Runner): Cli | undefined =>
  runner.kind === 'preset' ? clis[runner.cli] : (named(runner.cost) ?? named(runner.providerErrors));

/** Unset if every run of this runner starts afresh. A command's own account comes before a known CLI's. */
export function resumptionOf(runner: Runner): Resumption | undefined {
  if (runner.kind === 'preset') return clis[runner.cli].resumption;
  const known = named(runner.cost)?.resumption;
  return runner.conversation ? { ...known, idAt: runner.conversation } : known;
}

function asPlainText(cli: Cli, payload: string): string {
  const text = cli.defuse?.(payload) ?? payload;
  // A CLI looks for a slash command or a shell escape only at the very start.
  return /^\s*[/!]/.test(text) ? `Your task:\n\n${text}` : text;
}

export function launchFor(request: LaunchRequest): Launch {
  const { runner, args } = request.agent;
  const cli = cliOf(runner);
  const payload = cli ? asPlainText(cli, request.payload) : request.payload;
  const own =
    runner.kind === 'preset'
      ? { command: runner.cli, ...clis[runner.cli].launch(request, [...runner.args, ...args]) }
      : commandLaunch(runner, { ...request, payload });
  const prepared = cli?.prepare?.(request);
  return {
    ...own,
    env: { ...request.env, ...prepared?.env, ...own.env },
    files: { ...prepared?.files, ...own.files },
    stdin: payload,
    stop: cli?.stop ?? { signal: 'SIGTERM', group: true },
  };
}

export function readerFor(runner: Runner, context: ReaderContext): Reader {
  const idAt = resumptionOf(runner)?.idAt;
  if (runner.kind === 'preset') {
    const cli = clis[runner.cli];
    return createReader({ cli, meter: cli.meter(context), monitor: cli.monitor(), isPreset: true, idAt });
  }
  const { cost, providerErrors: errors } = runner;
  return createReader({
    cli: cliOf(runner),
    meter: typeof cost === 'object' ? fieldMeter(cost, context.earlier, idAt) : named(cost)?.meter(context),
    monitor: typeof errors === 'object' ? fieldMonitor(errors) : named(errors)?.monitor(),
    isPreset: false,
    idAt,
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
