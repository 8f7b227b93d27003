import { readFileSync, readlinkSync } from 'node:fs';
import { hostname } from 'node:os';
import { setImmediate, setTimeout } from 'node:timers/promises';
import { joinCensus } from './linux-census.ts';
import { ASK_AGAIN, listPids, readOutputs, readRunId, readStat, type Stat } from './procfs.ts';
import { sendSignal } from './signal.ts';
import { type ProcessRow, type ProcessSystem, UNKNOWN_START } from './system.ts';

const PIDS_PER_TURN = 100;
const MAX_ROUNDS = 50;

let boot: string | undefined;
const bootId = () => (boot ??= readFileSync('/proc/sys/kernel/random/boot_id', 'latin1').trim());

/** Ticks count from boot, so they mean nothing without it. */
const startOf = (stat: Stat | undefined) =>
  stat ? `${bootId().slice(0, 13)}-${stat.startTicks}` : UNKNOWN_START;

async function list(): Promise<ProcessRow[]> {
  if (readlinkSync('/proc/self') !== String(process.pid)) {
    throw new Error('/proc shows another pid namespace than the one this process is in.');
  }
  const ownStart = readStat(process.pid)?.startTicks ?? 0;
  const rows = new Map<number, ProcessRow>();
  const done = new Set<number>();
  // A daemon forks and exits. If a listed process has gone, its child may be missing from the listing.
  for (let round = 0, complete = false; !complete && round < MAX_ROUNDS; round++) {
    if (round > 1) await setTimeout(1);
    complete = true;
    for (const [index, pid] of listPids()
      .filter((pid) => !done.has(pid))
      .entries()) {
      if (index % PIDS_PER_TURN === PIDS_PER_TURN - 1) await setImmediate();
      const stat = readStat(pid);
      const mark = stat?.live ? readRunId(pid, stat) : undefined;
      if (mark === ASK_AGAIN || !stat?.live) complete = false;
      if (mark !== ASK_AGAIN) done.add(pid);
      if (!stat?.live) continue;
      const { parent, group, session } = stat;
      const runId = mark === ASK_AGAIN ? undefined : mark;
      const outputs = runId === undefined && stat.startTicks >= ownStart ? readOutputs(pid) : undefined;
      rows.set(pid, { pid, startedAt: startOf(stat), parent, group, session, runId, outputs });
    }
  }
  return [...rows.values()];
}

export const linux: ProcessSystem = {
  hasSignals: true,
  list,

  // A namespace's number is used again after it ends; the start of its first process is not.
  machineId: async () =>
    [hostname(), bootId(), readlinkSync('/proc/self/ns/pid'), readStat(1)?.startTicks].join('/'),

  signal({ pid, startedAt }, signal) {
    if (startOf(readStat(pid)) === startedAt) sendSignal(pid, signal);
  },

  // Until the event loop turns, the child is not reaped and the pid is surely its own.
  follow: (runId, pid) => ({
    outputs: readOutputs(pid),
    startedAt: startOf(readStat(pid)),
    ...joinCensus(runId, pid),
  }),
};
