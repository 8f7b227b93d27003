import { once } from 'node:events';
import { createInterface } from 'node:readline';
import type { Duplex } from 'node:stream';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { LayoverError } from '../errors.ts';
import type { ProcessOptions, RunProcess } from '../processes/index.ts';
import { explain, launch } from '../processes/launch.ts';
import { supervise } from '../processes/start.ts';
import { RUN_MARK } from '../processes/systems/system.ts';
import { parseObject } from '../runners/json.ts';
import type { Exit } from '../runners/types.ts';

const usher = fileURLToPath(new URL('./usher.cjs', import.meta.url));

/** What the usher says: first whether the command started, then how it ended. */
export interface Report {
  started?: true;
  /** The code of the system's error. */
  refused?: string;
  exit?: Exit;
}

/**
 * Like `startProcess`, inside the sandbox that the command line `sandbox` makes. The command and its
 * environment go to the usher over a socket, so neither is in the arguments or the environment of bubblewrap.
 */
export function startConfined(sandbox: string[], options: ProcessOptions): Promise<RunProcess> {
  const { runId, command, args, env, cwd } = options;
  const [bwrap = '', ...settings] = sandbox;
  const outer = { runId, command: bwrap, args: [...settings, process.execPath, usher], env: {}, cwd: '/' };
  // The sandbox's init holds 0 to 2 until all in it have gone, so the command gets pipes of its own.
  const stdio = ['ignore', 'ignore', 'pipe', 'pipe', 'pipe', 'pipe', 'pipe'] as const;

  return launch({ ...outer, stdio: [...stdio] }, async (child, pid) => {
    const [complaints, line, stdin, stdout, stderr] = child.stdio.slice(2) as Five<Duplex>;
    const complaint = text(complaints).catch(() => '');
    const order = (message: object) => void line.write(`${JSON.stringify(message)}\n`);
    const reports = createInterface({ input: line.on('error', () => {}) })
      .on('error', () => {})
      [Symbol.asyncIterator]();
    const hear = async (): Promise<Report> =>
      parseObject((await reports.next().catch(() => undefined))?.value ?? '') ?? {};

    order({ command, args, cwd, env: { ...env, [RUN_MARK]: runId } });
    const first = hear();
    const last = first.then(hear);
    const exited = once(child, 'exit').then(
      // Killed from outside, bubblewrap leaves the usher alive, with nothing to report.
      async ([code, signal]): Promise<Exit> => (signal ? undefined : (await last).exit) ?? { code, signal },
    );
    const signal = (name: string, group: boolean) => order({ signal: name, group });
    const run = await supervise(child, pid, options, { stdin, stdout, stderr, exited, signal });
    void run.ended.then(() => {
      for (const socket of [line, stdin]) socket.destroy();
    });

    const { started, refused } = await first;
    if (started) return run;
    run.kill();
    await run.ended;
    if (refused) throw explain(Object.assign(new Error(refused), { code: refused }), options);
    const cause = (await complaint).trim().slice(-500) || 'bubblewrap was ended';
    throw new LayoverError(
      'unavailable',
      `Cannot confine "${command}" (${cause}). Fix that, or start the Tower with --no-confine.`,
    );
  });
}

type Five<T> = [T, T, T, T, T];
