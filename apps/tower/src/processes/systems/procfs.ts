import { closeSync, existsSync, openSync, readdirSync, readFileSync, readlinkSync, readSync } from 'node:fs';
import { RUN_MARK } from './system.ts';

// These files live in the kernel's memory: reading one takes less time than a trip to the thread pool.

const EXITING_OR_KERNEL_FLAGS = 0x4 | 0x200000;
const scratch = Buffer.allocUnsafe(4096);

export interface Stat {
  /** False for a zombie, and for the id of a thread. */
  live: boolean;
  parent: number;
  group: number;
  session: number;
  startTicks: number;
  hasNoEnvironment: boolean;
}

/** Reads a file of at most one page. */
export function readSmall(path: string): string | undefined {
  let fd: number | undefined;
  try {
    fd = openSync(path, 'r');
    return scratch.toString('latin1', 0, readSync(fd, scratch));
  } catch (error) {
    return unlessExhausted(error);
  } finally {
    if (fd !== undefined) closeSync(fd);
  }
}

/** Running out of descriptors or memory must not pass for a process that has gone. */
function unlessExhausted(error: unknown): undefined {
  if (['EMFILE', 'ENFILE', 'ENOMEM'].includes((error as NodeJS.ErrnoException).code ?? '')) throw error;
}

export const listPids = (): number[] => readdirSync('/proc').map(Number).filter(Number.isInteger);

export function readStat(pid: number): Stat | undefined {
  // Most pids asked for have gone, and an exception costs ten times this check.
  const text = existsSync(`/proc/${pid}`) && readSmall(`/proc/${pid}/stat`);
  if (!text) return undefined;
  // The name before these fields may hold spaces and brackets. Numbers are those of proc_pid_stat(5).
  const fields = text.slice(text.lastIndexOf(')') + 2).split(' ');
  const field = (number: number) => Number(fields[number - 3]);
  const isZombie = (fields[0] === 'Z' || fields[0] === 'X') && field(20) <= 1;
  const isLoaded = field(26) !== 0;
  return {
    live: !isZombie && field(38) !== -1,
    parent: field(4),
    group: field(5),
    session: field(6),
    startTicks: field(22),
    hasNoEnvironment: (field(9) & EXITING_OR_KERNEL_FLAGS) !== 0 || (isLoaded && field(50) === field(51)),
  };
}

/** An environment reads as empty while its process is in the middle of an exec. */
export const ASK_AGAIN = Symbol('ask again');

export function readRunId(pid: number, stat: Stat): string | undefined | typeof ASK_AGAIN {
  if (stat.hasNoEnvironment) return undefined;
  let environment: string;
  try {
    environment = readFileSync(`/proc/${pid}/environ`, 'utf8');
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    return code === 'ENOENT' || code === 'ESRCH' ? ASK_AGAIN : unlessExhausted(error);
  }
  return environment === '' ? ASK_AGAIN : MARK_ENTRY.exec(environment)?.[1];
}

const MARK_ENTRY = new RegExp(`(?:^|\0)${RUN_MARK}=([^\0]*)`);

/** Node connects a child's output by sockets, and a socket's name is unique on the machine. */
export function readOutputs(pid: number): string[] {
  return [1, 2].flatMap((fd) => {
    try {
      const name = readlinkSync(`/proc/${pid}/fd/${fd}`);
      return name.startsWith('socket:') ? [name] : [];
    } catch {
      return [];
    }
  });
}
