import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { LayoverError } from '../../errors.ts';
import { counted } from '../../text.ts';
import { type RunningTower, startTower, type TowerOptions } from '../../tower.ts';
import { createLog } from '../log.ts';

/** npm passes a terminal's Ctrl+C on to a child that has had it already, and that echo is no second one. */
const echoMs = 100;

export const databaseUrl = process.env.DATABASE_URL || undefined;

/** A Tower for the length of one command. Its log is an aside, and holds only what goes wrong. */
export const passingTower = (dataDir: string): TowerOptions => ({
  dataDir,
  databaseUrl,
  address: '127.0.0.1:0',
  log: createLog({ stream: process.stderr, json: false, level: 'warn' }),
});

/** Without this check, a folder that was served from a Postgres server would get an empty database. */
export function requireStoredWork(dataDir: string): void {
  if (databaseUrl || existsSync(join(dataDir, 'database'))) return;
  throw new LayoverError(
    'not_found',
    `No Tower is serving ${dataDir}, and it holds no database. If its Tower used a Postgres server, set DATABASE_URL.`,
  );
}

export function visit(dataDir: string): Promise<RunningTower> {
  requireStoredWork(dataDir);
  return startTower({ ...passingTower(dataDir), visiting: true });
}

/** Starts a Tower that drains at the first Ctrl+C or SIGTERM, and cuts its runs off at the second. */
export async function startWithSignals(
  options: TowerOptions,
  say: (message: string) => void,
): Promise<RunningTower> {
  let heard: Promise<void> | undefined;
  let echo: Promise<void> | undefined;
  let started = false;
  const starting = startTower({ ...options, stopAsked: () => heard !== undefined });

  async function drain(tower: RunningTower): Promise<void> {
    const live = tower.supervisor.size;
    void tower.stop();
    await echo;
    say(
      `Draining: nothing new starts, and ${counted(live, 'live run')} may finish. A second Ctrl+C or SIGTERM cuts them off.`,
    );
  }
  function cutOff(tower: RunningTower): void {
    say('Cutting the live runs off. They are recovered at the next start.');
    void tower.stop({ now: true });
  }
  function onSignal(): void {
    if (echo) return;
    // It has no runs yet, and what it was doing is safe to cut short.
    if (heard && !started) process.exit(1);
    if (!heard) {
      echo = setTimeout(echoMs).then(() => {
        echo = undefined;
        if (!started) say('Stopping once start-up is done. A second Ctrl+C or SIGTERM exits at once.');
      });
    }
    heard = starting.then(heard ? cutOff : drain, () => {});
  }

  const signals = ['SIGINT', 'SIGTERM'];
  for (const signal of signals) process.on(signal, onSignal);
  try {
    const tower = await starting;
    started = true;
    return { ...tower, stopped: tower.stopped.then(() => heard) };
  } catch (error) {
    for (const signal of signals) process.off(signal, onSignal);
    throw error;
  }
}
