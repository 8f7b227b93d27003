import { spawn, spawnSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { onTestFinished } from 'vitest';
import { minimalEnvironment } from '../../src/processes/environment.ts';

export const NEVER = 3_600_000;
export const newRunId = () => `run_${randomUUID()}`;

export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'layover é '));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export const runOptions = (command: string, args: string[], overrides = {}) => ({
  runId: newRunId(),
  command,
  args,
  env: minimalEnvironment(),
  cwd: tmpdir(),
  stdin: '',
  stop: { signal: 'SIGTERM' as const, group: true },
  graceMs: NEVER,
  ...overrides,
});

/** Gathers a stream's text, and waits for the pids that a script prints as `pid N`. */
export function listen(stream) {
  let text = '';
  stream.setEncoding('utf8').on('data', (chunk) => (text += chunk));
  const all = once(stream, 'end').then(() => text);
  const printed = () => [...text.matchAll(/^pid (\d+)\n/gm)].map((match) => Number(match[1]));
  return {
    all,
    async pids(count: number) {
      while (printed().length < count) {
        if (stream.readableEnded) throw new Error(`Expected ${count} pids in: ${text}`);
        await Promise.race([once(stream, 'data'), all]);
      }
      return printed();
    },
  };
}

/** Asks ps, so as not to rest on the code under test. */
export function living(pids: number[]) {
  const { stdout } = spawnSync('ps', ['-o', 'pid=', '-o', 'stat=', '-p', pids.join()], { encoding: 'utf8' });
  return [...stdout.matchAll(/(\d+) +[^Z ]/g)].map((match) => Number(match[1]));
}

/** A process that belongs to no run, unless `env` says so. It ends when its stdin closes. */
export function bystander(args: string[] = [], env = {}) {
  const child = spawn('sh', ['-c', 'read line', ...args], {
    env: { ...minimalEnvironment(), ...env },
    detached: true,
  });
  onTestFinished(() => void child.stdin.end());
  return child.pid!;
}

/** Bundles a fixture beside the watchdog, as the Tower is. */
export async function bundle(fixture: string) {
  const outdir = scratchFolder();
  const path = (relative: string) => fileURLToPath(new URL(relative, import.meta.url));
  await build({
    entryPoints: {
      main: path(`fixtures/${fixture}`),
      watchdog: path('../../src/processes/watchdog-main.ts'),
    },
    outdir,
    bundle: true,
    splitting: true,
    format: 'esm',
    platform: 'node',
    banner: { js: "import { createRequire as c } from 'node:module'; const require = c(import.meta.url);" },
  });
  writeFileSync(join(outdir, 'package.json'), '{ "type": "module" }');
  return join(outdir, 'main.js');
}
