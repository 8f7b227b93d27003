import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { inBench, newFolder } from './bench.ts';

export const bash = (script: string, ...args: string[]): string[] => ['bash', inBench(script), ...args];

/**
 * A factory whose every rail is on, and too wide to be hit. Its runner prints a cost, so each run is
 * reserved for, metered and charged. `ping` and `pong` send to each other. `parked` has one turn, which
 * its first run keeps, so flights to it stay queued.
 */
export function writeFactory(options: { slots: number; command: string[]; more?: string }): string {
  const folder = newFolder();
  const agent = (name: string, more = '') =>
    `[agents.${name}]\ndescription = "Takes a step."\nprompt = "Take the next step."\nentry = true\n${more}`;
  const toml = `
[layover]
name = "bench"
retention = "400d"

[defaults]
runner = "step"
access = "read-only"
max_concurrent_runs = ${options.slots}
max_hops = 20
fuel_usd = 5
timeout = "15m"

[reserve]
fuel_usd = 1000

[runners.step]
command = ${JSON.stringify(options.command)}
cost = { match = { type = "usage" }, usd = "usd" }

[runners.sleep]
command = ["sleep", "600"]
cost = "none"

${agent('ping')}
${agent('pong')}
${agent('parked', 'runner = "sleep"\nmax_concurrent = 1')}

[[routes]]
from = "ping"
to = "pong"

[[routes]]
from = "pong"
to = "ping"

${options.more ?? ''}`;
  writeFileSync(join(folder, 'layover.toml'), toml);
  return folder;
}
