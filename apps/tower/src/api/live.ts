import type { Tower } from '../context.ts';
import type { Commit } from '../engine/engine.ts';

/**
 * Yields at once, and then after each commit that `matters`, with all of those that came while the
 * consumer was busy. It ends when the subscriber goes away or the Tower closes.
 */
export async function* commits(
  { engine, closing }: Tower,
  signal: AbortSignal | undefined,
  matters: (commit: Commit) => boolean,
): AsyncGenerator<{ itineraries: Set<string>; factories: Set<string> }> {
  const empty = () => ({ itineraries: new Set<string>(), factories: new Set<string>() });
  let pending: ReturnType<typeof empty> | undefined = empty();
  let wake = () => {};
  const onAbort = () => wake();
  const onCommit = (commit: Commit) => {
    if (!matters(commit)) return;
    pending ??= empty();
    for (const id of commit.itineraries) pending.itineraries.add(id);
    for (const name of commit.factories) pending.factories.add(name);
    wake();
  };
  engine.on('commit', onCommit);
  for (const each of [closing, signal]) each?.addEventListener('abort', onAbort);
  try {
    while (!closing.aborted && !signal?.aborted) {
      const changed = pending;
      pending = undefined;
      if (changed) yield changed;
      else {
        await new Promise<void>((resolve) => {
          wake = resolve;
        });
      }
    }
  } finally {
    engine.off('commit', onCommit);
    for (const each of [closing, signal]) each?.removeEventListener('abort', onAbort);
  }
}
