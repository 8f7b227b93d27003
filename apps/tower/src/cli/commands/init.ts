import { lstatSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { type CliName, cliNames, isInRepository } from '@layover/config';
import which from 'which';
import { LayoverError, messageOf } from '../../errors.ts';
import type { GlobalOptions } from '../action.ts';
import { paint, plain, print, printJson } from '../output.ts';
import { starterFactory } from '../starter/factory.ts';
import { starterPrompts } from '../starter/prompts.ts';

/** Looks for the file, and never starts it. */
const isOnPath = (cli: CliName): boolean => which.sync(cli, { nothrow: true }) !== null;
const isTaken = (path: string): boolean => lstatSync(path, { throwIfNoEntry: false }) !== undefined;

/** The project may have prompts of its own, which the starter's must not mix with. */
function freePromptDir(folder: string): string {
  let name = 'prompts';
  for (let attempt = 1; isTaken(join(folder, name)); attempt++)
    name = `layover-prompts${attempt > 1 ? `-${attempt}` : ''}`;
  return name;
}

function writeStarter(config: string, cli: CliName): string[] {
  const folder = dirname(config);
  const promptDir = freePromptDir(folder);
  const isRepository = isInRepository(resolve(folder));
  mkdirSync(join(folder, promptDir), { recursive: true });
  if (!isRepository) mkdirSync(join(folder, 'workspace'), { recursive: true });
  const files: [string, string][] = [
    ...Object.entries(starterPrompts).map(([name, text]): [string, string] => [
      join(folder, promptDir, name),
      text,
    ]),
    [config, starterFactory(cli, promptDir, isRepository)],
  ];
  for (const [path, text] of files) writeFileSync(path, text, { flag: 'wx' });
  return files.map(([path]) => path);
}

export function run({ config, json, runner }: GlobalOptions & { runner?: CliName }): void {
  if (isTaken(config)) {
    throw new LayoverError(
      'conflict',
      `${config} already exists. Move it away, or name another file with --config.`,
    );
  }
  const cli = runner ?? cliNames.find(isOnPath);
  if (!cli) {
    const message = `No agent CLI is on PATH. Install one of ${cliNames.join(', ')}, or name one with --runner.`;
    throw new LayoverError('not_found', message);
  }
  let files: string[];
  try {
    files = writeStarter(config, cli);
  } catch (cause) {
    const message = `The starter could not be written (${messageOf(cause)}). Choose a folder that you can write to.`;
    throw new LayoverError('unavailable', message, { cause });
  }
  const found = isOnPath(cli);
  if (json) {
    printJson({ runner: cli, found, files });
    return;
  }
  print(`Wrote a starter factory for ${cli}:`);
  for (const file of files) print(`  ${plain(file)}`);
  if (!found) print(paint('yellow', `${cli} is not on PATH. Install it before the first run.`));
  const layover = config === 'layover.toml' ? 'layover' : `layover -c ${plain(JSON.stringify(config))}`;
  print(`\nSee what it runs and what it can cost:\n  ${layover} explain`);
  print(`Give it work:\n  ${layover} run build "Describe the change that you want"`);
  print(`Or start a Tower, and give it work in the web console:\n  ${layover} serve`);
}
