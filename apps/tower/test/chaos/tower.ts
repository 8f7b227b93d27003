import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Client, createClient } from '../../src/api/client.ts';
import { findServing } from '../../src/tower-files.ts';

export interface Trap {
  step: string;
  /** How many times the step is let pass. */
  skip: number;
  withWatchdog: boolean;
}

export interface TowerSetting {
  /** The folder with the built command and the trap. */
  bin: string;
  config: string;
  dataDir: string;
  logFile: string;
  databaseUrl?: string;
}

/** A real `layover serve`, which is started again and again on one data folder. */
export class ChaosTower {
  api: Client | undefined;
  id = '';
  readyAt = 0;
  /** Resolves when the present process has ended: with true if its trap did it. */
  exited = Promise.resolve(false);
  /** When it could neither act nor be blamed: while frozen. */
  readonly frozen: [from: number, to: number][] = [];
  #child: ChildProcess | undefined;
  #starts = 0;

  constructor(readonly setting: TowerSetting) {}

  get isUp(): boolean {
    return this.#child?.exitCode === null && this.#child.signalCode === null;
  }

  /** Resolves with whether it became ready, or died first. */
  async start(trap?: Trap): Promise<boolean> {
    const { bin, config, dataDir, logFile, databaseUrl } = this.setting;
    const args = ['serve', '-c', config, '--data-dir', dataDir, '--addr', '127.0.0.1:0', '--no-console'];
    // The two end their processes in different ways, and each must recover what the other left.
    if (this.#starts++ % 2 === 1) args.push('--no-confine');
    const child = spawn(
      process.execPath,
      ['--import', join(bin, 'trap.mjs'), join(bin, 'layover.js'), ...args],
      {
        env: {
          PATH: process.env.PATH,
          HOME: dirname(config),
          DATABASE_URL: databaseUrl,
          CHAOS_TRAP: trap && JSON.stringify(trap),
        },
        stdio: ['ignore', 'pipe', 'pipe', 'ipc'],
      },
    );
    this.#child = child;
    let trapped = false;
    for (const stream of [child.stdout!, child.stderr!]) {
      stream.on('data', (chunk) => {
        trapped ||= chunk.includes('TRAPPED');
        appendFileSync(logFile, chunk);
      });
    }
    this.exited = Promise.all([once(child, 'exit'), once(child.stderr!, 'end')]).then(() => {
      if (this.#child === child) this.api = undefined;
      return trapped;
    });
    while (this.isUp) {
      const serving = findServing(dataDir);
      const isOurs = serving?.pid === child.pid;
      if (isOurs && (await fetch(`${serving!.url}/readyz`).catch(() => undefined))?.ok) {
        this.readyAt = Date.now();
        this.api = createClient(serving!);
        this.id ||= (await this.api.tower.info.query().catch(() => undefined))?.id ?? '';
        return true;
      }
      await sleep(10);
    }
    return false;
  }

  arm(trap: Trap): void {
    this.#child?.send(trap, () => {});
  }

  async freeze(ms: number): Promise<void> {
    const from = Date.now();
    this.#child?.kill('SIGSTOP');
    await sleep(ms);
    this.#child?.kill('SIGCONT');
    this.frozen.push([from, Date.now()]);
  }

  async end(signal: NodeJS.Signals): Promise<void> {
    this.#child?.kill(signal);
    await this.exited;
  }
}
