import { type Command, InvalidArgumentError } from 'commander';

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

/** Reads a repeatable `--flag NAME[=true|false]`. */
export function collectFlag(text: string, flags: Record<string, boolean> = {}): Record<string, boolean> {
  const [, name, value = 'true'] = /^([^=]+)(?:=(true|false|yes|no|on|off|1|0))?$/i.exec(text) ?? [];
  if (!name) throw new InvalidArgumentError('Write NAME=true or NAME=false.');
  return { ...flags, [name]: /^(true|yes|on|1)$/i.test(value) };
}
