import { Worker } from 'node:worker_threads';
import type { Connection, Result } from '../driver.ts';
import { SqlError } from '../errors.ts';
import { parserFor } from '../values.ts';
import type { Reply, Request, TextResult } from './messages.ts';

export interface Thread extends Connection {
  close(): Promise<void>;
}

interface Events {
  onNotify(channel: string, payload: string): void;
  /** The thread has ended unasked after a good start, and its files are closed. */
  onCrash(error: Error): void;
}

/** Runs PGlite in a thread, where it cannot stall the Tower and a crash leaves nothing behind. */
export async function startThread(folder: string, { onNotify, onCrash }: Events): Promise<Thread> {
  const worker = new Worker(new URL('./pglite-worker.js', import.meta.url), {
    workerData: folder,
    execArgv: [],
  });
  const waiting: { resolve(results: TextResult[]): void; reject(error: Error): void }[] = [];
  let reason = 'it was closed';
  let stopped: Error | undefined;
  let serving = false;

  worker.on('message', (reply: Reply) => {
    if (reply.type === 'notify') onNotify(reply.channel, reply.payload);
    else if (reply.type === 'fatal') reason = reply.message;
    else if (reply.type === 'done') waiting.shift()?.resolve(reply.results);
    else {
      const { code, message, detail, constraint_name } = reply;
      waiting.shift()?.reject(Object.assign(new SqlError(code, message), { detail, constraint_name }));
    }
  });
  worker.on('error', (error) => {
    reason = error.message ?? 'its files could not be read or written';
  });
  worker.on('exit', () => {
    stopped = new SqlError('57P02', `The embedded database stopped: ${reason}.`);
    if (serving) onCrash(stopped);
    for (const { reject } of waiting.splice(0)) reject(stopped);
  });

  const nextReply = () => new Promise<TextResult[]>((resolve, reject) => waiting.push({ resolve, reject }));
  async function ask(request: Request) {
    if (stopped) throw stopped;
    worker.postMessage(request);
    return nextReply();
  }

  await nextReply();
  serving = true;
  return {
    run: async (statement) => (await ask(statement)).map(parseResult),
    async close() {
      serving = false;
      // What a failed shutdown leaves unwritten, the next start recovers from the log.
      await ask('close').catch(() => {});
      await worker.terminate();
    },
  };
}

function parseResult({ command, columns, rows }: TextResult): Result {
  const parsers = columns.map(parserFor);
  return {
    command,
    columns: columns.map(({ name }) => name),
    rows: rows.map((row) => row.map((text, index) => (text === null ? null : parsers[index]?.(text)))),
  };
}
