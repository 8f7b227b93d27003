import { existsSync, readFileSync } from 'node:fs';
import { ASK_AGAIN, listPids, readRunId, readSmall, readStat } from './procfs.ts';

// Linux hands out pids in order. So to learn that a run left nothing behind, it is enough to look once
// at each pid handed out since the last look. The census only raises suspicion; it never picks a target.

/** Past this many new pids, listing /proc is cheaper than trying each. */
const MAX_PROBES = 512;
/** A pid is handed out a moment before it shows in /proc. */
const APPEARS_WITHIN_MS = 25;
/** Pids cannot go all the way round in this time, or in this many forks. */
const LAP = { ms: 100, forks: 8192 };
const MAX_ROUNDS = 8;

/** For each followed run, by its id and by its session, the pids seen to be its own. */
const suspects = new Map<string | number, Set<number>>();
/** Pids to look at again, with the time when each was first missed. */
const unsettled = new Map<number, number>();
let cursor = 0;
let lapCheck = { at: Number.NEGATIVE_INFINITY, forks: Number.NaN };

/** NaN on a kernel that does not say, which makes every look a full one. */
const lastPid = () => Number(readSmall('/proc/sys/kernel/ns_last_pid'));

function mayHaveLapped(now: number): boolean {
  if (now - lapCheck.at < LAP.ms) return false;
  const before = lapCheck.forks;
  lapCheck = { at: now, forks: Number(/^processes (\d+)/m.exec(readFileSync('/proc/stat', 'latin1'))?.[1]) };
  return !(lapCheck.forks - before < LAP.forks);
}

function newPids(last: number, now: number): number[] {
  const count = last - cursor;
  cursor = last;
  const latest = (length: number) => Array.from({ length }, (_, back) => last - back);
  if (!mayHaveLapped(now) && count >= 0 && count <= MAX_PROBES) return latest(count);
  return [...listPids(), ...latest(32).filter((pid) => pid > 0)];
}

/** Returns false if it is too early to say whose the process is. */
function classify(pid: number, now: number): boolean {
  const missedAt = unsettled.get(pid) ?? now;
  unsettled.delete(pid);
  if (suspects.has(pid)) return true;
  const stat = readStat(pid);
  if (!stat && now - missedAt < APPEARS_WITHIN_MS) unsettled.set(pid, missedAt);
  if (!stat?.live) return true;
  const owner = suspects.has(stat.session) ? stat.session : readRunId(pid, stat);
  if (owner === ASK_AGAIN) unsettled.set(pid, now);
  else if (owner !== undefined) suspects.get(owner)?.add(pid);
  return owner !== ASK_AGAIN;
}

function mayHaveLeftovers(own: Set<number>): boolean {
  // Old suspects come first: one that forks and exits after this is caught by its child's new pid.
  for (const pid of own) if (existsSync(`/proc/${pid}`)) return true;
  own.clear();
  let last = lastPid();
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const now = performance.now();
    let decided = true;
    for (const pid of new Set([...unsettled.keys(), ...newPids(last, now)])) {
      decided = classify(pid, now) && decided;
    }
    last = lastPid();
    if (own.size > 0 || Number.isNaN(last)) return true;
    if (decided && last === cursor) return false;
  }
  return true;
}

export function joinCensus(runId: string, pid: number) {
  if (suspects.size === 0) {
    cursor = pid;
    unsettled.clear();
    mayHaveLapped(performance.now());
  }
  const own = new Set<number>();
  suspects.set(runId, own).set(pid, own);
  return {
    mayHaveLeftovers: () => mayHaveLeftovers(own),
    release() {
      for (const key of [runId, pid]) if (suspects.get(key) === own) suspects.delete(key);
    },
  };
}
