import type { Driver, Log } from '../driver.ts';
import { SqlError } from '../errors.ts';
import { guardAgainstIdling } from './idle-guard.ts';
import { onCopy } from './snapshot.ts';
import { startThread, type Thread } from './thread.ts';

const REOPEN_PAUSE_MS = 1000;

interface Listener {
  channel: string;
  onNotify(payload: string): void;
  onListen?(): void;
}

/** Lends PGlite's one connection to callers in turn, and reopens it after a crash. */
export async function startDriver(folder: string, log: Log): Promise<Driver> {
  const listeners: Listener[] = [];
  let queue: Promise<unknown> = Promise.resolve();
  let closing: Promise<void> | undefined;
  let outage: { error: Error; retryAt: number } | undefined;
  let thread: Thread | undefined = await start();

  function start(): Promise<Thread> {
    return startThread(folder, {
      onNotify(channel, payload) {
        for (const listener of listeners) if (listener.channel === channel) listener.onNotify(payload);
      },
      onCrash(error) {
        thread = undefined;
        log(`${error.message} Reopening it.`);
      },
    });
  }

  async function reopen(): Promise<Thread> {
    if (outage && performance.now() < outage.retryAt) throw outage.error;
    try {
      thread = await start();
    } catch (caught) {
      const error = caught as Error;
      if (!outage)
        log(`${error.message} It will reopen once ${folder} can be written; check the free space.`);
      outage = { error, retryAt: performance.now() + REOPEN_PAUSE_MS };
      throw error;
    }
    const reopened = thread;
    outage = undefined;
    log('The embedded database is open again.');
    for (const listener of listeners) await subscribe(reopened, listener);
    return reopened;
  }

  function inTurn<T>(use: (thread: Thread) => Promise<T>): Promise<T> {
    if (closing) return Promise.reject(new SqlError('57P01', 'The embedded database is closed.'));
    const turn = queue.then(async () => use(thread ?? (await reopen())));
    queue = turn.catch(() => {});
    return turn;
  }

  return {
    run: (statement) => inTurn((current) => current.run(statement)),
    reserve: (use) => inTurn((current) => guardAgainstIdling(current, use, log)),
    aside: (use) => onCopy(folder, inTurn, use),
    listen: (channel, onNotify, onListen) =>
      inTurn(async (current) => {
        const listener = { channel, onNotify, onListen };
        await subscribe(current, listener);
        listeners.push(listener);
      }),
    close() {
      closing ??= queue.then(() => thread?.close());
      return closing;
    },
  };
}

async function subscribe(thread: Thread, { channel, onListen }: Listener): Promise<void> {
  await thread.run({ text: `listen "${channel.replaceAll('"', '""')}"`, params: null });
  onListen?.();
}
