import { type Command, CommanderError } from 'commander';
import { parse } from 'shell-quote';
import { createProgram } from '../../src/cli/main.ts';
import { type Page, shellLines } from './pages.ts';

const withSubcommands = (command: Command): Command[] => [
  command,
  ...command.commands.flatMap(withSubcommands),
];
const isPlaceholder = (word: string) => /^[A-Z][A-Z_=:]*$|…/.test(word);

/** The real command, which does nothing once it has parsed, and takes `N` or `…` for any value. */
function idleProgram(): Command {
  const program = createProgram();
  for (const command of withSubcommands(program)) {
    command.configureOutput({ writeOut() {}, writeErr() {} });
    if (command.commands.length === 0) command.action(() => {});
    for (const value of [...command.options, ...command.registeredArguments]) {
      const { parseArg } = value;
      if (parseArg)
        value.parseArg = (text, previous): any =>
          isPlaceholder(text) ? text : parseArg.call(value, text, previous);
    }
  }
  return program;
}

const commandNames = createProgram().commands.map((command) => command.name());
const optionNames = withSubcommands(createProgram()).flatMap(({ options }) =>
  options.map(({ long }) => long),
);

/** The arguments of each `layover` that a line of shell starts. */
function callsIn(line: string): string[][] {
  const commands: string[][] = [[]];
  for (const word of parse(line, () => '…') as any[]) {
    if (typeof word === 'string' || word.op === 'glob') commands.at(-1)!.push(word.pattern ?? word);
    else commands.push([]);
  }
  return commands.flatMap((words) => {
    const at = words.indexOf('layover');
    const before = words.slice(0, at).filter((word) => !/^\w+=/.test(word));
    return at >= 0 && /^(|npx.*|sudo.*|docker .*(exec|run) .+)$/.test(before.join(' '))
      ? [words.slice(at + 1)]
      : [];
  });
}

/** Spells out a synopsis: `[--a | --b]` and `on|off` give a line for each choice. */
function spellings(synopsis: string): string[] {
  const choice = /\[([^[\]]* \| [^[\]]*)\]|([\w-]+(?:\|[\w-]+)+)/.exec(synopsis);
  if (!choice) return [synopsis.replace(/[[\]]/g, '')];
  return (choice[1] ?? choice[2]!).split('|').flatMap((each) => spellings(synopsis.replace(choice[0], each)));
}

/** In a sentence, a command may go without its arguments, and with options that exclude each other. */
const fineInProse = /missingArgument|optionMissingArgument|conflictingOption|commander\.(help|error)$/;

function faultOf(args: string[], isProse: boolean): string[] {
  if (isPlaceholder(args[0] ?? '')) return [];
  try {
    idleProgram().parse(isProse ? args.filter((word) => word !== '…') : args, { from: 'user' });
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    if (error.exitCode !== 0 && !(isProse && fineInProse.test(error.code)))
      return [`layover ${args.join(' ')}: ${error.message}`];
  }
  return [];
}

/** Tables of commands leave out the word `layover`. */
function inFull(span: string): string {
  const [first = '', ...rest] = span.split(' ');
  return commandNames.includes(first) && rest.length > 0 && rest[0] !== '=' ? `layover ${span}` : span;
}

export const commandFaults = (page: Page): string[] => [
  ...shellLines(page)
    .flatMap(spellings)
    .flatMap(callsIn)
    .flatMap((args) => faultOf(args, false)),
  ...page.spans
    .map(inFull)
    .filter((span) => span.includes('layover '))
    .flatMap(spellings)
    .flatMap(callsIn)
    .flatMap((args) => faultOf(args, true)),
];

/** An option on its own is the command's, or one that `elsewhere`, the source of other commands, spells. */
export const optionFaults = (page: Page, elsewhere: string): string[] =>
  page.spans
    .filter((span) => span.startsWith('--'))
    .flatMap((span) => span.match(/--[a-z][\w-]*/g) ?? [])
    .filter((name) => ![...optionNames, '--help'].includes(name))
    .filter((name) => !new RegExp(`${name}(?![\\w-])`).test(elsewhere))
    .map((name) => `No command has the option ${name}`);
