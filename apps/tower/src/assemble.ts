import type { Source } from '@layover/config';
import { lockFolder, openDatabase } from '@layover/db';
import { engine as engineRow } from '@layover/db/schema';
import type { Logger } from 'pino';
import { Confinement } from './confinement/confinement.ts';
import type { Tower } from './context.ts';
import { type Commit, Engine } from './engine/engine.ts';
import { listen } from './http/listen.ts';
import { siteOf } from './http/site.ts';
import { enqueueNotices } from './notifications/enqueue.ts';
import { Outbox } from './notifications/outbox.ts';
import { machineId } from './processes/index.ts';
import { Jobs } from './runs/jobs.ts';
import { Supervisor } from './runs/supervisor.ts';
import { clearServing, ensureIdentity } from './tower-files.ts';

export interface TowerOptions {
  dataDir: string;
  /** A Postgres server. Without one, the embedded database is used. */
  databaseUrl?: string;
  /** HOST:PORT. Port 0 takes any that is free. */
  address: string;
  /** The console's address. LAYOVER_PUBLIC_URL overrides it; with neither, the Tower's own is used. */
  publicUrl?: string;
  /** Takes every request without a token for an admin's. On loopback only. */
  noAuth?: boolean;
  log: Logger;
  /** A definition to push before any work starts. */
  factory?: { source: Source; acknowledge?: boolean };
  /** The factory's file that a restart would load, which runs must not write. It need not exist. */
  config?: string;
  /** False leaves runs unconfined. */
  confine?: boolean;
  /** The most runs at once on this Tower. Slots bound them anyway. */
  capacity?: number;
  watchOnly?: boolean;
  /** Opened for one command: it starts no runs, fires no schedule, sends no message, prunes nothing and cannot be found. */
  visiting?: boolean;
  /** Whether it is to be stopped as soon as it has started, and so must take no runs. */
  stopAsked?(): boolean;
  /** Hears every commit, from the first that start-up makes. */
  onCommit?(commit: Commit): void;
  env?: NodeJS.ProcessEnv;
  now?: () => number;
}

export type Defer = (close: () => unknown) => void;

/** Opens and connects the parts of a Tower, which does nothing yet. `defer` takes what closes each. */
export async function assemble(
  options: TowerOptions,
  defer: Defer,
  life: Pick<Tower, 'closing' | 'isStopping' | 'stop'>,
) {
  const { dataDir, log, env = process.env, now = Date.now } = options;
  defer((await lockFolder(dataDir)).release);
  // What a Tower that crashed left there must not lead anyone to its old port.
  clearServing(dataDir);
  const { id, localToken } = ensureIdentity(dataDir);
  const listener = await listen(options.address);
  defer(listener.close);
  const site = siteOf(listener, { ...options, env });
  const database = await openDatabase({
    url: options.databaseUrl,
    dataDir,
    log: (message) => log.info(message),
  });
  defer(database.close);
  const { db } = database;
  await db.insert(engineRow).values({ id: 1, revision: 0 }).onConflictDoNothing();
  const jobs = await Jobs.open(db, log);
  defer(() => jobs.close());
  const outbox = await Outbox.open(jobs.boss, db);

  const supervisor: Supervisor = new Supervisor(() => tower, {
    jobs,
    machineId: await machineId(),
    capacity: options.capacity,
  });
  const engine = new Engine({
    db,
    now,
    admits: () => supervisor.admits,
    firesSchedules: !options.visiting,
    beforeSave: (turn, tx) => supervisor.claim(turn, tx),
    afterSave: (turn, tx, opened) => enqueueNotices(outbox, turn, tx, opened),
  });
  defer(() => engine.idle());
  const tower: Tower = {
    ...life,
    id,
    url: listener.url,
    publicUrl: site.publicUrl,
    dataDir,
    databaseKind: database.kind,
    db,
    withSnapshot: database.withSnapshot,
    engine,
    supervisor,
    confinement: new Confinement(options),
    log,
    env,
    now,
  };
  engine.on('commit', ({ world, moved }) => {
    supervisor.reconcile(world);
    for (const { id: itinerary, factory, state, detail } of moved)
      log.info({ itinerary, factory, state, detail }, 'Itinerary changed');
  });
  if (options.onCommit) engine.on('commit', options.onCommit);
  return { tower, localToken, listener, database, site, outbox };
}
