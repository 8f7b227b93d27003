import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import type { Readable, Writable } from 'node:stream';
import { type Launch, launch } from './launch.ts';
import { relay } from './relay.ts';
import { scan } from './scan.ts';
import { system } from './systems/current.ts';
import { sendSignal } from './systems/signal.ts';
import { type FollowedProcess, type ProcessIdentity, UNKNOWN_START } from './systems/system.ts';
import { ProcessTree, pause } from './tree.ts';

/** After a process exits by itself, how long a helper such as `tee` has to finish writing. */
const LINGER_MS = 250;
/** What such a process leaves behind has no cost to print, so it need not have the whole grace. */
const LEFTOVER_GRACE_MS = 2000;
/** Pipes still open this long after all known processes have gone are held by one that was not found. */
const PIPE_CLOSE_MS = 1000;
const LONGEST_TIMER_MS = 2 ** 31 - 1;

export interface ProcessOptions extends Launch {
  stdin: string;
  /** The gentle signal, and whether it goes to the whole process group. */
  stop: { signal: 'SIGINT' | 'SIGTERM'; group: boolean };
  graceMs: number;
}

export interface ProcessEnd {
  code: number | null;
  signal: string | null;
  /** False if something of the run could not be found or would not die. */
  gone: boolean;
}

export interface RunProcess {
  identity: ProcessIdentity;
  stdout: Readable;
  stderr: Readable;
  /** False once the process itself has exited, which may be a while before all that it started has. */
  isAlive(): boolean;
  /** Sends the gentle signal, and kills whatever is left after the grace period. */
  stop(): void;
  kill(): void;
  /** Resolves when the process and all it started have gone. Output may still wait to be read. Never rejects. */
  ended: Promise<ProcessEnd>;
}

/** The way to a command that the child has started, and so is not the child itself. */
interface Inner {
  stdin: Writable;
  stdout: Readable;
  stderr: Readable;
  exited: Promise<Omit<ProcessEnd, 'gone'>>;
  signal(signal: NodeJS.Signals, group: boolean): void;
}

export const startProcess = (options: ProcessOptions): Promise<RunProcess> =>
  launch(options, (child, pid) => supervise(child, pid, options));

export async function supervise(
  child: ChildProcessWithoutNullStreams,
  pid: number,
  { runId, stdin, stop: gentle, graceMs }: ProcessOptions,
  inner?: Inner,
): Promise<RunProcess> {
  const followed = follow(runId, pid);
  const streams = inner ?? child;
  // A child is free to exit without reading.
  streams.stdin.on('error', () => {}).end(stdin);
  const pipes = [relay(streams.stdout), relay(streams.stderr)] as const;
  const pipesClosed = Promise.all(pipes.map((pipe) => pipe.closed));
  const exited =
    inner?.exited ??
    new Promise<Omit<ProcessEnd, 'gone'>>((resolve) => {
      child.once('exit', (code, signal) => resolve({ code, signal }));
    });
  const isAlive = () => child.exitCode === null && child.signalCode === null;
  /** Only until the child is reaped is its pid sure to be its own. */
  const signalChild = (signal: NodeJS.Signals, group: boolean) => {
    if (isAlive()) sendSignal(pid, signal, group && system.hasSignals ? 'group' : 'process');
  };

  const scanned = followed ? undefined : (await scan().catch(() => undefined))?.byPid.get(pid);
  const startedAt = followed?.startedAt ?? (isAlive() ? scanned?.startedAt : undefined) ?? UNKNOWN_START;
  const identity = { pid, startedAt };
  const tree = new ProcessTree({ runId, identity, isFresh: true, outputs: followed?.outputs });
  const members = () => tree.members().catch(() => undefined);

  let phase: 'running' | 'stopping' | 'killing' | 'ended' = 'running';
  let groupWasSignalled = false;
  let deadline: NodeJS.Timeout | undefined;
  let killing: Promise<boolean> | undefined;

  function killAfter(ms: number) {
    phase = 'stopping';
    deadline = setTimeout(kill, Math.min(ms, LONGEST_TIMER_MS));
  }

  // Both ways of ending scan before they signal: a child that hides is known only by its living parent.
  function stop() {
    if (phase !== 'running') return;
    if (!system.hasSignals) return kill();
    killAfter(graceMs);
    void members().then(() => {
      groupWasSignalled = !inner && gentle.group && isAlive();
      (inner?.signal ?? signalChild)(gentle.signal, gentle.group);
    });
  }

  function kill() {
    if (phase === 'killing' || phase === 'ended') return;
    phase = 'killing';
    killing = members().then(() => {
      signalChild('SIGKILL', true);
      return tree.kill();
    });
    void killing.then((gone) => gone || giveUp());
  }

  async function endLeftovers(): Promise<boolean> {
    let isQuiet = await settlesWithin(pipesClosed, LINGER_MS);
    if (isQuiet && phase === 'running' && followed && !followed.mayHaveLeftovers()) return true;
    // After a stop, whoever still holds the pipes may be about to print the run's cost.
    if (phase === 'running') {
      isQuiet = true;
      killAfter(Math.min(graceMs, LEFTOVER_GRACE_MS));
    }
    void pipesClosed.then(() => (isQuiet = true));
    for (let round = 0, asked = false; !killing; round++) {
      const left = await members();
      if (left?.length === 0) return true;
      if (left && isQuiet && !asked) {
        asked = true;
        for (const member of left) {
          if (!(groupWasSignalled && member.group === pid)) system.signal(member, 'SIGTERM');
        }
      }
      await pause(round);
    }
    return killing;
  }

  let giveUp = () => {};
  const ended = new Promise<Omit<ProcessEnd, 'gone'>>((resolve) => {
    void exited.then(resolve);
    giveUp = () => resolve({ code: null, signal: null });
  }).then(async (exit) => {
    for (const pipe of pipes) pipe.drain();
    const treeGone = await endLeftovers().catch(() => tree.kill());
    phase = 'ended';
    clearTimeout(deadline);
    followed?.release();
    for (const pipe of pipes) pipe.drain();
    const closed = await settlesWithin(pipesClosed, PIPE_CLOSE_MS);
    if (!closed) for (const pipe of pipes) pipe.cut();
    return { ...exit, gone: treeGone && closed };
  });

  return { identity, stdout: pipes[0].output, stderr: pipes[1].output, isAlive, stop, kill, ended };
}

/** If the shortcut fails, scans do its work. */
function follow(runId: string, pid: number): FollowedProcess | undefined {
  try {
    return system.follow?.(runId, pid);
  } catch {
    return undefined;
  }
}

function settlesWithin(promise: Promise<unknown>, ms: number): Promise<boolean> {
  return new Promise((resolve) => {
    // After a stall the timer is due first; one more turn lets waiting input be read.
    const timer = setTimeout(() => setImmediate(resolve, false), ms);
    void promise.then(() => {
      clearTimeout(timer);
      resolve(true);
    });
  });
}
