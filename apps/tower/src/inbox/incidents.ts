import type { Tower } from '../context.ts';

const gatherMs = 250;

/** Counts a kind of incident on one inbox item. A flood of them costs a few writes a second. */
export function incidentCounter({ engine, log, closing }: Tower, key: string, summary: string): () => void {
  let count = 0;
  let timer: NodeJS.Timeout | undefined;

  async function store(): Promise<void> {
    const raise = { key: `incident:${key}`, kind: 'incident', summary, count } as const;
    log.warn({ count }, summary);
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
