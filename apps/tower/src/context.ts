import type { Database, Db } from '@layover/db';
import type { Logger } from 'pino';
import type { Confinement } from './confinement/confinement.ts';
import type { Engine } from './engine/engine.ts';
import type { Supervisor } from './runs/supervisor.ts';

/** What every part of a running Tower shares. */
export interface Tower {
  /** Belongs to the data folder, so that a restarted Tower knows the runs that it left. */
  id: string;
  url: string;
  /** Where people open Layover, with no slash at the end. Links are built from it. */
  publicUrl: string;
  dataDir: string;
  databaseKind: Database['kind'];
  db: Db;
  withSnapshot: Database['withSnapshot'];
  engine: Engine;
  supervisor: Supervisor;
  confinement: Confinement;
  log: Logger;
  /** Where `env_from` values come from. */
  env: NodeJS.ProcessEnv;
  /** The time that the rules go by, in epoch milliseconds. */
  now(): number;
  /** Aborts once the Tower's runs have ended and it is closing down. */
  closing: AbortSignal;
  /** True from the moment that it is told to stop. */
  isStopping(): boolean;
  /** Lets live runs finish, or with `now` cuts them off, and then closes. It resolves when all is closed. */
  stop(options?: { now?: boolean }): Promise<void>;
}
