import type { Outputs } from '../../api/client.ts';
import { shortHash } from '../../text.ts';
import { oneLine } from '../output.ts';
import { printWrapped } from './layout.ts';

export function printActivation(result: Outputs['versions']['activate'] & { active?: boolean }): void {
  const { factory, changed, switchedOff, active = true } = result;
  const version = oneLine(`Version ${shortHash(result)} of ${factory}`);
  if (!active) printWrapped(`${version} is proposed. It waits in the inbox for an admin.`);
  else if (changed) printWrapped(`${version} is now active. Work under way keeps its own.`);
  else printWrapped(`${version} is already active.`);
  for (const name of switchedOff) {
    printWrapped(oneLine(`The pipelines of ${name}, the file's former name, were switched off.`));
  }
}
