import { execFile } from 'node:child_process';
import { closeSync, openSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { createClient } from '../../apps/tower/src/api/client.ts';
import { findServing } from '../../apps/tower/src/tower-files.ts';
import { type Bench, inBench, newFolder, startNode, until } from './bench.ts';

export const builtCommand = inBench('../apps/tower/dist/layover.js');

export interface TowerSetting {
  /** The folder of its layover.toml. */
  factory: string;
  /** Without one, the embedded database is used. */
  databaseUrl?: string;
  dataDir?: string;
  confined?: boolean;
  command?: string;
}

export type BenchTower = Awaited<ReturnType<typeof startTower>>;

/** Runs the built `layover serve`, with its log going to a file. */
export async function startTower({ nodeArgs }: Bench, setting: TowerSetting) {
  const { factory, databaseUrl, dataDir = newFolder(), confined, command = builtCommand } = setting;
  const where = ['--config', join(factory, 'layover.toml'), '--data-dir', dataDir];
  const flags = ['--addr', '127.0.0.1:0', '--no-console', ...(confined ? [] : ['--no-confine'])];
  const logPath = join(newFolder(), 'log');
  const log = openSync(logPath, 'a');
  const began = performance.now();
  const { child, pid, exited } = startNode([...nodeArgs, command, 'serve', ...where, ...flags], log, {
    DATABASE_URL: databaseUrl,
  });
  closeSync(log);
  await until(
    'the Tower to start',
    () => {
      const text = readFileSync(logPath, 'utf8');
      if (child.exitCode !== null) throw new Error(`The Tower did not start:\n${text}`);
      return text.includes('The Tower is ready');
    },
    5,
  );
  const readyMs = performance.now() - began;
  const { url, token } = findServing(dataDir) as { url: string; token: string };
  const api = createClient({ url, token });
  return {
    pid,
    url,
    api,
    readyMs,
    cli: (...args: string[]) => runNode(command, ...args, ...where),
    async [Symbol.asyncDispose]() {
      await api.tower.stop.mutate({ now: true });
      await exited;
    },
  };
}

export const runNode = (...args: string[]) =>
  promisify(execFile)(process.execPath, args, { env: { PATH: process.env.PATH }, maxBuffer: 2 ** 28 });

/** A `tools/call` request, as an agent's CLI sends it once it has connected. */
export async function callTool(
  url: string,
  token: string,
  name: string,
  input: object = {},
): Promise<string> {
  const response = await fetch(`${url}/mcp`, {
    method: 'POST',
    headers: {
      authorization: `Bearer ${token}`,
      'content-type': 'application/json',
      accept: 'application/json, text/event-stream',
    },
    body: JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name, arguments: input } }),
  });
  const reply = await response.text();
  if (!response.ok || reply.includes('"isError":true')) throw new Error(`${name} was refused: ${reply}`);
  return reply;
}

/** Does `work` for each number below `count`, a few at a time. */
export async function repeat(count: number, work: (index: number) => Promise<unknown>): Promise<void> {
  let next = 0;
  const worker = async () => {
    while (next < count) await work(next++);
  };
  await Promise.all(Array.from({ length: 16 }, worker));
}
