import type { ProcessIdentity } from './systems/system.ts';
import { ProcessTree } from './tree.ts';

/** Kills what is left of a run that no live Tower holds. `gone` says that a scan found nothing of it. */
export async function endRun(
  { runId, identity }: { runId: string; identity?: ProcessIdentity },
  graceMs = 0,
): Promise<{ gone: boolean }> {
  const tree = new ProcessTree({ runId, identity });
  // A scan that fails is tried again by the kill.
  if (graceMs > 0) await tree.askToEnd(graceMs).catch(() => {});
  return { gone: await tree.kill() };
}
