import type { Confinement } from '../confinement/confinement.ts';
import { type Finding, findingsAbout } from './finding.ts';

const { ok, warning } = findingsAbout('tower');

export async function checkConfinement(confinement: Confinement): Promise<Finding> {
  const status = await confinement.status();
  if (status.confined) return ok('Runs are confined.');
  const fix = status.cause === 'switched_off' ? 'Start the Tower without --no-confine.' : status.detail;
  return warning("Runs are not confined, so they can read the Tower's token and secrets.", fix);
}
