import { readdirSync, readFileSync } from 'node:fs';

/** The CPU time of a process's threads, without its children's. */
export function cpuMsOf(pid: number): number {
  const nanosOf = (task: string) =>
    Number.parseInt(readFileSync(`/proc/${pid}/task/${task}/schedstat`, 'utf8'), 10);
  try {
    return readdirSync(`/proc/${pid}/task`).reduce((total, task) => total + nanosOf(task), 0) / 1e6;
  } catch {
    // A Postgres backend may have ended since it was listed.
    return 0;
  }
}

/** Resident memory now (`VmRSS`), or at its peak (`VmHWM`). */
export function megabytesOf(pid: number, field: 'VmRSS' | 'VmHWM'): number {
  const status = readFileSync(`/proc/${pid}/status`, 'utf8');
  return Number(new RegExp(`${field}:\\s*(\\d+)`).exec(status)?.[1]) / 1024;
}
