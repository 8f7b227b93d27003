import type { ChildProcessWithoutNullStreams, StdioOptions } from 'node:child_process';
import { once } from 'node:events';
import { statSync } from 'node:fs';
import spawn from 'cross-spawn';
import { LayoverError, messageOf } from '../errors.ts';
import { RUN_MARK } from './systems/system.ts';
import { resolveWindowsCommand } from './windows-command.ts';

export interface Launch {
  runId: string;
  /** A path, or a name to look up on the PATH in `env`. */
  command: string;
  args: string[];
  /** The whole environment. */
  env: Record<string, string>;
  cwd: string;
}

/** Spawns a run's first process. `adopt` is called in the same tick, before the child can be reaped. */
export async function launch<T>(
  options: Launch & { stdio?: StdioOptions },
  adopt: (child: ChildProcessWithoutNullStreams, pid: number) => Promise<T>,
): Promise<T> {
  const isWindows = process.platform === 'win32';
  let child: ChildProcessWithoutNullStreams;
  try {
    const { command, args } = isWindows ? resolveWindowsCommand(options) : options;
    child = spawn(command, args, {
      cwd: options.cwd,
      stdio: options.stdio,
      env: { ...options.env, [RUN_MARK]: options.runId },
      // A session of its own, or on Windows a hidden console of its own, keeps Ctrl+C away from it.
      detached: !isWindows,
      windowsHide: true,
    }) as ChildProcessWithoutNullStreams;
  } catch (error) {
    throw explain(error, options);
  }
  if (child.pid === undefined) throw explain((await once(child, 'error'))[0], options);
  return adopt(child, child.pid);
}

function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch {
    return false;
  }
}

/** Why a command could not be started, as a sentence with a fix. */
export function explain(error: unknown, { command, args, env, cwd }: Launch): LayoverError {
  if (error instanceof LayoverError) return error;
  const refuse = (code: LayoverError['code'], reason: string) =>
    new LayoverError(code, `Cannot start "${command}": ${reason}`);
  // Node's own message for this would quote the value, which may be a secret.
  if ([command, ...args, ...Object.entries(env).flat()].some((text) => text.includes('\0'))) {
    return refuse('invalid', 'an argument or a variable holds a NUL character. Remove it.');
  }
  if (!isFolder(cwd)) {
    return refuse('not_found', `its working folder ${cwd} does not exist. Create it, or correct work_dir.`);
  }
  switch ((error as NodeJS.ErrnoException).code) {
    case 'ENOENT':
    case 'ENOTDIR':
      return refuse(
        'not_found',
        'the program, or the interpreter on its #! line, was not found. Install it on the PATH, or give its full path.',
      );
    case 'EACCES':
    case 'EPERM':
      return refuse(
        'forbidden',
        `it is not executable, or ${cwd} may not be entered. Check the permissions (chmod +x).`,
      );
    case 'E2BIG':
    case 'ENAMETOOLONG':
      return refuse(
        'too_large',
        'its arguments and environment are too long for this system. Pass long text on stdin or in a file.',
      );
    case 'EAGAIN':
    case 'EMFILE':
    case 'ENFILE':
    case 'ENOMEM':
      return refuse(
        'unavailable',
        `the machine is out of processes, open files or memory (${messageOf(error)}). Raise its limits, or lower max_concurrent_runs.`,
      );
    default:
      return refuse('invalid', `${messageOf(error)}. Check the runner's command.`);
  }
}
