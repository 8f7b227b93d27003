import type { Tower } from '../context.ts';
import type { Concern } from '../engine/state.ts';

const gatherMs = 250;

export const incidentCounter = (tower: Tower, key: string, summary: string): (() => void) =>
  floodCounter(tower, { key: `incident:${key}`, kind: 'incident', summary });

/** Counts the repeats of a cause on one inbox item. A flood of them costs a few writes a second. */
export function floodCounter({ engine, log, closing }: Tower, concern: Concern): () => void {
  let count = 0;
  let timer: NodeJS.Timeout | undefined;

  async function store(): Promise<void> {
    const raise = { ...concern, count };
    log.warn({ count }, concern.summary);
    try {
      await engine.decide((turn) => turn.records.inbox.push({ raise }));
      count -= raise.count;
    } catch (err) {
      log.debug({ err }, 'An incident was not stored');
    }
    timer = count > 0 && !closing.aborted ? setTimeout(store, gatherMs * 4).unref() : undefined;
  }

  closing.addEventListener('abort', () => clearTimeout(timer));
  return () => {
    count++;
    timer ??= setTimeout(store, gatherMs).unref();
  };
}
