import type { CliName, Definition, Runner } from '../definition.ts';
import { knownCli } from '../known-cli.ts';

const bestFirst = ['free', 'live', 'at_end', 'unreadable'] as const;

/** `at_end` and `unreadable` mean that only `timeout` bounds what a run spends. */
export type Metering = (typeof bestFirst)[number];

const has = (words: string[], option: RegExp): boolean =>
  new RegExp(` (${option.source}) `).test(` ${words.join(' ')} `);

/** What each CLI shows of its usage, given the arguments that a `command` starts it with. */
const byArguments: Record<CliName, (words: string[]) => Metering> = {
  claude: (words) =>
    has(words, /--output-format[ =]stream-json/)
      ? 'live'
      : has(words, /--output-format[ =]json/)
        ? 'at_end'
        : 'unreadable',
  codex: (words) => (has(words, /--(experimental-)?json/) ? 'live' : 'unreadable'),
  copilot: () => 'live',
  gemini: (words) => (has(words, /(-o|--output-format)[ =]stream-json/) ? 'at_end' : 'unreadable'),
  opencode: (words) => (has(words, /--format[ =]json/) ? 'live' : 'unreadable'),
};

function meteringWith(runner: Runner, args: string[]): Metering {
  const cost = runner.kind === 'preset' ? runner.cli : runner.cost;
  if (cost === undefined) return 'unreadable';
  if (cost === 'none') return 'free';
  if (typeof cost === 'object') return 'live';
  const words = [...(runner.kind === 'preset' ? runner.args : runner.command), ...args];
  // A wrapper's own arguments say nothing of those that it gives the CLI.
  const startsIt = runner.kind === 'command' && knownCli(runner.command) === cost;
  const shown = startsIt ? byArguments[cost](words) : 'live';
  // Before the end, these two have usage only in files: a session that is kept, and a home that the preset makes.
  const lacksFile =
    (cost === 'codex' && words.includes('--ephemeral')) || (cost === 'gemini' && runner.kind === 'command');
  return shown === 'live' && lacksFile ? 'at_end' : shown;
}

/** The worst that holds for a run of this runner, whichever agent and pipeline add their `args`. */
export function meteringOf({ agents, pipelines }: Definition, runner: Runner): Metering {
  const uses = [...agents.values()]
    .filter((agent) => agent.runner.name === runner.name)
    .flatMap(({ name, args }) => [
      args,
      ...Array.from(pipelines.values(), (pipeline) => [...args, ...(pipeline.agents.get(name)?.args ?? [])]),
    ]);
  const found = (uses.length > 0 ? uses : [[]]).map((args) => meteringWith(runner, args));
  return bestFirst.findLast((metering) => found.includes(metering)) ?? 'unreadable';
}
