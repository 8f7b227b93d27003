/** To kill(2), 0 and -1 mean whole crowds of processes, and 1 is init. */
export const maySignal = (pid: number): boolean =>
  Number.isInteger(pid) && pid > 1 && pid < 2 ** 31 && pid !== process.pid;

/** The only place that signals by number. */
export function sendSignal(pid: number, signal: NodeJS.Signals, to: 'process' | 'group' = 'process'): void {
  if (!maySignal(pid)) return;
  try {
    process.kill(to === 'group' ? -pid : pid, signal);
  } catch {
    // It has gone, or it is not ours to signal. The next scan shows which.
  }
}
