import { setImmediate, setTimeout } from 'node:timers/promises';
import { system } from './systems/current.ts';
import type { ProcessRow } from './systems/system.ts';

const MAX_REST_MS = 50;

/** The machine's processes at one moment, indexed so that finding a run costs only its own size. */
export function indexProcesses(rows: ProcessRow[]) {
  function by<Key>(keysOf: (row: ProcessRow) => (Key | undefined)[]) {
    const index = new Map<Key, ProcessRow[]>();
    for (const row of rows) {
      for (const key of keysOf(row)) {
        if (key !== undefined && !index.get(key)?.push(row)) index.set(key, [row]);
      }
    }
    return (key: Key) => index.get(key) ?? [];
  }
  return {
    byPid: new Map(rows.map((row) => [row.pid, row])),
    childrenOf: by((row) => [row.parent]),
    inSession: by((row) => [row.session]),
    markedAs: by((row) => [row.runId]),
    writingTo: by((row) => row.outputs ?? []),
  };
}

export type Scan = ReturnType<typeof indexProcesses>;

let waiting: Promise<Scan> | undefined;
let latest: Promise<unknown> = Promise.resolve();
let restUntil = 0;

/** A scan that begins after this call. All who ask before it begins share it. */
export function scan(): Promise<Scan> {
  waiting ??= latest.then(async () => {
    const rest = restUntil - performance.now();
    await (rest > 0 ? setTimeout(rest) : setImmediate());
    latest = waiting?.catch(() => {}) ?? latest;
    waiting = undefined;
    const began = performance.now();
    const rows = await system.list();
    // Resting as long as it worked keeps scanning from taking over the Tower.
    restUntil = performance.now() + Math.min(performance.now() - began, MAX_REST_MS);
    return indexProcesses(rows);
  });
  return waiting;
}
