import type { ProcessIdentity } from './systems/system.ts';

// The Tower writes a line `KEY RECORD` to watch a run, and `KEY` alone to forget it.

export const KEY_PREFIX = 'WATCH_';

/**
 * A shell keeps the records as variables while the Tower lives, in a fraction of Node's memory. When the
 * Tower's end of the pipe closes, it becomes the program in its arguments, which inherits them.
 */
export const SHELL_KEEPER = `while read -r key record; do
  if [ -n "$record" ]; then export "$key=$record"; else unset "$key"; fi
done
exec "$@"`;

export function encodeRecord(runId: string, identity?: ProcessIdentity): string {
  return (identity ? [runId, identity.pid, identity.startedAt] : [runId]).map(encodeURIComponent).join(',');
}

export function decodeRecord(record: string): { runId: string; identity?: ProcessIdentity } {
  const [runId = '', pid, startedAt] = record.split(',').map(decodeURIComponent);
  return { runId, identity: startedAt ? { pid: Number(pid), startedAt } : undefined };
}
