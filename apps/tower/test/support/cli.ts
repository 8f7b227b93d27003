import { spawn } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { createTestDatabase, type DatabaseKind } from '@layover/db/testing';
import { expect } from 'vitest';
import { createClient } from '../../src/api/client.ts';
import { findServing } from '../../src/tower-files.ts';
import { startPuppets } from './puppets.ts';
import { type FactorySketch, tomlOf } from './tower.ts';

/** The built command: run `npm run build` first. */
export const program = fileURLToPath(new URL('../../dist/layover.js', import.meta.url));

export interface CommandOptions {
  cwd?: string;
  env?: Record<string, string | undefined>;
  input?: string;
  /** A file descriptor to write to in place of a pipe. */
  stdout?: number;
}

/** Starts the command. `stdout` and `stderr` grow as it prints, and `done` never rejects. */
export function startCommand(args: string[], { cwd, env, input, stdout }: CommandOptions = {}) {
  const child = spawn(process.execPath, [program, ...args], {
    cwd,
    env: { PATH: process.env.PATH, SystemRoot: process.env.SystemRoot, ...env },
    stdio: ['pipe', stdout ?? 'pipe', 'pipe'],
  });
  child.stdin!.on('error', () => {}).end(input);
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr'] as const) {
    child[name]?.setEncoding('utf8').on('data', (text) => {
      output[name] += text;
    });
  }
  const done = new Promise<{ code: number | null; stdout: string; stderr: string }>((resolve) =>
    child.on('close', (code) => resolve({ code, ...output })),
  );
  /** Resolves once either stream has shown this. */
  const printed = (text: string | RegExp) => expect.poll(() => output.stdout + output.stderr).toMatch(text);
  return Object.assign(output, { child, done, printed });
}

/** A factory's folder, a fresh database and puppets, for the built command. Dispose of it with `await using`. */
export async function createProject(
  kind: DatabaseKind,
  sketch: FactorySketch,
  { folder = 'factory', confine = false } = {},
) {
  const database = await createTestDatabase(kind);
  const puppets = await startPuppets();
  const home = realpathSync(mkdtempSync(join(tmpdir(), 'layover-cli-')));
  const dir = join(home, folder);
  const { dataDir } = database;
  const started: ReturnType<typeof startCommand>[] = [];

  function write(next: FactorySketch) {
    for (const [name, text] of Object.entries({
      ...next.files,
      'layover.toml': tomlOf(next, puppets.runners),
    })) {
      mkdirSync(dirname(join(dir, name)), { recursive: true });
      writeFileSync(join(dir, name), text);
    }
  }
  write(sketch);

  function start(args: string[], options: CommandOptions = {}) {
    const env = { HOME: home, LAYOVER_DATA_DIR: dataDir, DATABASE_URL: database.url, ...options.env };
    // Tests use the pids that puppets report, which under confinement are a sandbox's own.
    const unconfined = !confine && ['serve', 'run'].includes(args[0]!);
    const command = startCommand(unconfined ? args.toSpliced(1, 0, '--no-confine') : args, {
      cwd: dir,
      ...options,
      env,
    });
    started.push(command);
    return command;
  }

  return {
    home,
    dir,
    config: join(dir, 'layover.toml'),
    dataDir,
    database,
    puppets,
    next: puppets.next,
    write,
    start,
    /** Runs a command to its end. */
    layover: (...args: string[]) => start(args).done,
    /** What a command that must succeed prints with `--json`. */
    async json(...args: string[]) {
      const result = await start([...args, '--json']).done;
      expect(result.code, result.stdout + result.stderr).toBe(0);
      return JSON.parse(result.stdout);
    },
    /** `layover serve` on a free port, once it is ready, with a client for it. */
    async serve(args: string[] = [], options?: CommandOptions) {
      const command = start(['serve', '--addr', '127.0.0.1:0', '--no-console', ...args], options);
      const { child } = command;
      await expect.poll(() => findServing(dataDir)?.pid === child.pid || child.exitCode !== null).toBe(true);
      if (child.exitCode !== null) throw new Error(`serve exited: ${JSON.stringify(await command.done)}`);
      const serving = findServing(dataDir)!;
      return Object.assign(command, serving, { api: createClient(serving) });
    },
    async [Symbol.asyncDispose]() {
      for (const { child } of started) child.kill('SIGKILL');
      puppets.close();
      await Promise.all(started.map(({ done }) => done));
      await database[Symbol.asyncDispose]();
      rmSync(home, { recursive: true, force: true });
    },
  };
}

export type Project = Awaited<ReturnType<typeof createProject>>;
