import { readdirSync, readFileSync } from 'node:fs';

/** Notes when a process of each run was last seen alive. Agents and their children are titled `MARK RUN`. */
export function startCensus(mark: string) {
  const lastSeen = new Map<string, number>();
  function look(): number[] {
    const alive: number[] = [];
    for (const pid of readdirSync('/proc').filter((name) => /^\d+$/.test(name))) {
      const at = Date.now();
      try {
        const [first, run] = readFileSync(`/proc/${pid}/cmdline`, 'utf8').split(/[ \0]/);
        if (first !== mark || !run) continue;
        lastSeen.set(run, at);
        alive.push(Number(pid));
      } catch {
        // It ended while we looked.
      }
    }
    return alive;
  }
  const timer = setInterval(look, 100);
  return {
    lastSeen,
    /** Returns the processes that are still alive. */
    stop() {
      clearInterval(timer);
      return look();
    },
  };
}
