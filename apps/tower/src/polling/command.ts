import { formatDuration } from '@layover/config';
import { must } from '../engine/state.ts';
import { messageOf } from '../errors.ts';
import type { Work } from '../itineraries/trigger.rules.ts';
import { minimalEnvironment, type RunProcess, startProcess, startWatchdog } from '../processes/index.ts';
import { unsetAmong, valuesOf } from '../runs/environment.ts';
import { listed } from '../text.ts';
import { createMasker, type Masker } from '../transcripts/mask.ts';
import { readLines } from './lines.ts';
import type { Failure, Poll } from './polls.rules.ts';

const mostOutputBytes = 16 * 1024 * 1024;
const shownErrors = 1400;
const graceMs = 2000;

interface Polled {
  work: Work[];
  failure: Failure | null;
}

const failed = (cause: string, output = ''): Polled => ({ work: [], failure: { cause, output } });

async function hearOut(child: RunProcess, timeoutMs: number, masker: Masker): Promise<Polled> {
  const chunks: Buffer[] = [];
  const masking = masker.stream();
  let bytes = 0;
  let errors = '';
  let cause: string | undefined;
  function stop(why: string): void {
    cause ??= why;
    child.stop();
  }
  async function readOutput(): Promise<void> {
    for await (const chunk of child.stdout) {
      bytes += chunk.length;
      if (bytes <= mostOutputBytes) chunks.push(chunk);
      else stop('printed over 16 MiB, and was ended.');
    }
  }
  async function readErrors(): Promise<void> {
    for await (const chunk of child.stderr) errors = (errors + masking.write(chunk)).slice(-shownErrors);
  }
  const tooLong = `ran past its poll_timeout of ${formatDuration(timeoutMs)}, and was ended.`;
  const timer = setTimeout(stop, Math.min(timeoutMs, 2 ** 31 - 1), tooLong);
  const [{ code, signal }] = await Promise.all([
    child.ended,
    Promise.allSettled([readOutput(), readErrors()]),
  ]);
  clearTimeout(timer);
  if (code !== 0) cause ??= `ended with ${signal ?? `exit code ${code}`}.`;
  if (cause) return failed(cause, (errors + masking.end()).toWellFormed());
  return readLines(Buffer.concat(chunks).toString(), masker);
}

/** Runs a poll's command in the factory's folder. When this resolves, all that it started has ended. */
export async function runCommand(
  { id, pipeline, definition }: Poll,
  env: NodeJS.ProcessEnv,
  signal: AbortSignal,
): Promise<Polled> {
  const { envFrom } = definition.defaults;
  const unset = unsetAmong(envFrom, env);
  if (unset.length > 0) return failed(`needs ${listed(unset)}, which the Tower's environment lacks.`);
  const secrets = valuesOf(envFrom, env);
  const masker = createMasker(Object.values(secrets));
  const [command = '', ...args] = must(pipeline.poll, 'poll command');
  const watchdog = startWatchdog();
  try {
    watchdog.watch(id);
    const child = await startProcess({
      ...{ runId: id, command, args, cwd: definition.source.dir, stdin: '', graceMs },
      env: { ...minimalEnvironment(), ...secrets },
      stop: { signal: 'SIGTERM', group: true },
    });
    watchdog.watch(id, child.identity);
    signal.addEventListener('abort', child.kill);
    if (signal.aborted) child.kill();
    return await hearOut(child, must(pipeline.pollTimeoutMs, 'poll timeout'), masker);
  } catch (error) {
    return failed('could not be started.', masker.text(messageOf(error)));
  } finally {
    watchdog.forget(id);
    await watchdog.close();
  }
}
