import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import type { Server } from './postgres.ts';

/** What every part is given. */
export interface Bench {
  server: Server;
  /** A count at the size that `--size` asks for. */
  sized(full: number): number;
  /** Whether `--only` lets a row be measured. */
  wants(name: string): boolean;
  /** Node's own arguments for a Tower. */
  nodeArgs: string[];
}

export const inBench = (path: string): string => fileURLToPath(new URL(`../${path}`, import.meta.url));

const scratch = mkdtempSync(join(tmpdir(), 'layover-bench-'));
process.on('exit', () => rmSync(scratch, { recursive: true, force: true, maxRetries: 5 }));

export const newFolder = (): string => mkdtempSync(join(scratch, 'part-'));

export async function until(what: string, isSo: () => unknown, everyMs = 25): Promise<void> {
  const deadline = performance.now() + 60_000;
  while (!(await isSo())) {
    if (performance.now() > deadline) throw new Error(`Gave up waiting for ${what}.`);
    await setTimeout(everyMs);
  }
}

/** Starts Node with a bare environment. It is killed if the benchmark ends first. */
export function startNode(args: string[], stdout: number | 'pipe', env: NodeJS.ProcessEnv = {}) {
  const child = spawn(process.execPath, args, {
    env: { PATH: process.env.PATH, HOME: scratch, ...env },
    stdio: ['ignore', stdout, stdout === 'pipe' ? 'inherit' : stdout],
  });
  const kill = () => child.kill('SIGKILL');
  process.prependListener('exit', kill);
  const exited = once(child, 'exit').finally(() => process.off('exit', kill));
  return { child, pid: child.pid as number, exited };
}
