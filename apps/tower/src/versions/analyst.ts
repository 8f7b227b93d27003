import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { DefinitionError } from '@layover/config';
import { LayoverError } from '../errors.ts';
import type { Jobs, Reply } from './analyst-main.ts';

const program = new URL(
  import.meta.url.endsWith('.ts') ? '../../dist/analyst.js' : './analyst.js',
  import.meta.url,
);
const longestJobMs = 60_000;
const idleMs = 60_000;

let worker: Worker | undefined;
let idleTimer: NodeJS.Timeout | undefined;
let queue: Promise<unknown> = Promise.resolve();

function dismiss(): void {
  void worker?.terminate();
  worker = undefined;
}

async function ask(job: keyof Jobs, input: unknown): Promise<Reply> {
  clearTimeout(idleTimer);
  worker ??= new Worker(program, { execArgv: [] });
  worker.ref();
  worker.postMessage({ job, input });
  const signal = AbortSignal.timeout(longestJobMs);
  try {
    return (await once(worker, 'message', { signal }))[0];
  } catch (error) {
    dismiss();
    if (!signal.aborted) throw error;
    throw new LayoverError('too_large', 'This factory takes over a minute to check. Split it into several.');
  } finally {
    worker?.unref();
    idleTimer = setTimeout(dismiss, idleMs).unref();
  }
}

/** Checks, compares or explains a source in a thread. That can take seconds, in which spend must go on being metered. */
export async function analyse<Job extends keyof Jobs>(job: Job, input: Parameters<Jobs[Job]>[0]) {
  const asked = queue.then(() => ask(job, input));
  queue = asked.catch(() => {});
  const reply = await asked;
  if ('result' in reply) return reply.result as ReturnType<Jobs[Job]>;
  const { file, line, cause, fix } = reply.unreadable;
  throw new DefinitionError(file, line, cause, fix);
}
