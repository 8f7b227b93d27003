import { Command, CommanderError, Option } from 'commander';
import manifest from '../../package.json' with { type: 'json' };
import { LayoverError, messageOf } from '../errors.ts';
import type { GlobalOptions } from './action.ts';
import { plain, printError, printJson } from './output.ts';
import { groups } from './usage/groups.ts';

export function createProgram(): Command {
  const program = new Command('layover')
    .description('Supervises unattended factories of coding agents.')
    .version(manifest.version)
    .option('-c, --config <file>', "the factory's file", 'layover.toml')
    .addOption(new Option('--data-dir <folder>', 'where the Tower keeps its data').env('LAYOVER_DATA_DIR'))
    .addOption(
      new Option('--url <url>', "a Tower's address; its token comes from LAYOVER_API_TOKEN").env(
        'LAYOVER_URL',
      ),
    )
    .option('--factory <name>', 'the factory, on a Tower that serves several')
    .option('--json', 'print JSON alone')
    .configureHelp({ showGlobalOptions: true })
    .configureOutput({ outputError: (message, write) => write(plain(message)) })
    .showHelpAfterError('Add --help to see the usage.')
    .exitOverride();
  for (const declare of groups) declare(program);
  return program;
}

/** Prints why a command ended early, and gives the exit code. */
function report(error: unknown, json = false): number {
  if (error instanceof CommanderError && error.exitCode === 0) return 0;
  const isUsage = error instanceof CommanderError;
  const code = isUsage ? 'usage' : error instanceof LayoverError ? error.code : 'failed';
  const message = messageOf(error).replace(/^error: /, '');
  if (json) printJson({ error: { code, message } });
  // Commander has printed its own.
  else if (!isUsage) printError(message);
  if (process.env.LAYOVER_DEBUG) console.error(error);
  return isUsage ? 2 : 1;
}

export async function main(argv: string[]): Promise<void> {
  for (const stream of [process.stdout, process.stderr]) {
    stream.on('error', (error: NodeJS.ErrnoException) => {
      // A reader that has seen enough, such as `head`, is no failure.
      if (error.code === 'EPIPE') return;
      if (stream === process.stdout) printError(`The output could not be written: ${error.message}`);
      process.exitCode = 1;
    });
  }
  const program = createProgram();
  try {
    await program.parseAsync(argv);
  } catch (error) {
    process.exitCode = report(error, program.opts<GlobalOptions>().json);
  }
}
