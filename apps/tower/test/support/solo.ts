import type { Puppet } from './puppets.ts';
import type { TestFactory } from './tower.ts';

/** Triggers an entry agent, lets `act` play its run, and ends it. Returns its puppet. */
export async function runOnce(factory: TestFactory, agent: string, act?: (run: Puppet) => Promise<unknown>) {
  await factory.trigger(agent);
  const run = await factory.next(agent);
  await act?.(run);
  await run.exit();
  return run;
}
