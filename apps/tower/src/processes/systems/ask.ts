import { minimalEnvironment } from '../environment.ts';

/** Runs one of the system's own tools, out of reach of a Ctrl+C, and returns what it printed. */
export async function ask(program: string, args: string[]): Promise<string> {
  const { execa } = await import('execa');
  const { stdout } = await execa(program, args, {
    env: { ...minimalEnvironment(), LC_ALL: 'C', TZ: 'UTC' },
    extendEnv: false,
    detached: process.platform !== 'win32',
    stdin: 'ignore',
    timeout: 30_000,
  }).catch((error) => {
    // execa's own error quotes the output, and that may hold other processes' environments.
    throw new Error(`${program} failed (${error.code ?? error.signal ?? error.exitCode}).`);
  });
  return stdout;
}
