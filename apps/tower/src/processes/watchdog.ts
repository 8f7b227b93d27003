import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { parse } from 'node:path';
import { fileURLToPath } from 'node:url';
import { endRun } from './end-run.ts';
import { minimalEnvironment } from './environment.ts';
import type { ProcessIdentity } from './systems/system.ts';
import { decodeRecord, encodeRecord, KEY_PREFIX, SHELL_KEEPER } from './watchdog-protocol.ts';

const RESTART_MS = 100;
const PROGRAM = fileURLToPath(
  new URL(import.meta.url.endsWith('.ts') ? '../../dist/watchdog.js' : './watchdog.js', import.meta.url),
);

export interface Watchdog {
  /** Call before the spawn, and again once the identity is known. */
  watch(runId: string, identity?: ProcessIdentity): void;
  forget(runId: string): void;
  /** Ends the runs that are still watched, and then the watchdog. */
  close(): Promise<void>;
}

function spawnKeeper(): ChildProcess {
  const [command, args] =
    process.platform === 'win32'
      ? [process.execPath, [PROGRAM]]
      : ['/bin/sh', ['-c', SHELL_KEEPER, 'layover-watchdog', process.execPath, PROGRAM]];
  return spawn(command, args, {
    cwd: parse(process.execPath).root,
    env: minimalEnvironment(),
    stdio: ['pipe', 'ignore', 'ignore'],
    detached: true,
    windowsHide: true,
  });
}

/** Starts a process that ends the watched runs if this one dies. It learns of that by its stdin closing. */
export function startWatchdog(): Watchdog {
  const watched = new Map<string, { key: string; record: string }>();
  let keys = 0;
  let keeper: ChildProcess | undefined;
  let restart: NodeJS.Timeout | undefined;
  let isClosed = false;

  const tell = (line: string) => void keeper?.stdin?.write(`${line}\n`);

  function startLater() {
    keeper = undefined;
    clearTimeout(restart);
    if (!isClosed) restart = setTimeout(start, RESTART_MS).unref();
  }

  function start() {
    try {
      keeper = spawnKeeper().on('error', startLater).on('exit', startLater);
    } catch {
      return startLater();
    }
    keeper.unref();
    keeper.stdin?.on('error', () => {});
    for (const { key, record } of watched.values()) tell(`${key} ${record}`);
  }

  start();
  return {
    watch(runId, identity) {
      const key = watched.get(runId)?.key ?? `${KEY_PREFIX}${keys++}`;
      const record = encodeRecord(runId, identity);
      watched.set(runId, { key, record });
      tell(`${key} ${record}`);
    },

    forget(runId) {
      const entry = watched.get(runId);
      watched.delete(runId);
      if (entry) tell(entry.key);
    },

    async close() {
      isClosed = true;
      clearTimeout(restart);
      await Promise.all([...watched.values()].map(({ record }) => endRun(decodeRecord(record))));
      watched.clear();
      if (keeper?.pid === undefined) return;
      keeper.ref();
      keeper.kill('SIGKILL');
      await once(keeper, 'exit');
    },
  };
}
