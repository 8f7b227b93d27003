import type { Command } from 'commander';

export interface GlobalOptions {
  config: string;
  dataDir?: string;
  url?: string;
  factory?: string;
  json?: boolean;
}

/**
 * A file in `commands/`. `run` takes the options, the global ones among them, and then the arguments.
 * It may return an exit code. To refuse, it throws a LayoverError.
 */
interface CommandModule {
  run(options: never, ...args: never[]): unknown;
}

/** An action that loads its code only when it is chosen, so that no command pays for another's imports. */
export function lazy(load: () => Promise<CommandModule>) {
  return async function (this: Command): Promise<void> {
    const { run } = await load();
    const code = await run(this.optsWithGlobals() as never, ...(this.processedArgs as never[]));
    if (typeof code === 'number') process.exitCode = code;
  };
}

/** A hook for a command to which the default file is optional, and one that was named is not. */
export function noteNamedConfig(command: Command): void {
  command.setOptionValue('configNamed', command.getOptionValueSourceWithGlobals('config') !== 'default');
}
