import { type CliName, cliNames } from './definition.ts';

const launchers = new Set(['npx', 'node', 'env', 'bunx']);
const programs = new Map<string, CliName>([
  ...cliNames.map((name) => [name, name] as const),
  ['claude-code', 'claude'],
  ['gemini-cli', 'gemini'],
  ['opencode-ai', 'opencode'],
]);

const baseName = (word: string): string =>
  (word.split(/[\\/]/).at(-1) ?? '').toLowerCase().replace(/@.*|\.(cmd|exe|[cm]?js)$/, '');

/** The agent CLI that a command starts, directly or through a launcher such as `npx`. */
export function knownCli(command: string[]): CliName | undefined {
  const program = command.find(
    (word, index) =>
      !launchers.has(baseName(word)) &&
      !/^-|^\w+=/.test(word) &&
      !/^(-u|--unset)$/.test(command[index - 1] ?? ''),
  );
  return programs.get(baseName(program ?? ''));
}
