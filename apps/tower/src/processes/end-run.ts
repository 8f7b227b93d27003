import type { ProcessIdentity } from './systems/system.ts';
import { ProcessTree } from './tree.ts';

/** Kills what is left of a run that no live Tower holds. `gone` says that a scan found nothing of it. */
export async function endRun(run: { runId: string; identity?: ProcessIdentity }): Promise<{ gone: boolean }> {
  return { gone: await new ProcessTree({ runId: run.runId, identity: run.identity }).kill() };
}
