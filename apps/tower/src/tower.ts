import { setMaxListeners } from 'node:events';
import { getRequestListener } from '@hono/node-server';
import type { Source } from '@layover/config';
import { isUnavailable, lockFolder, openDatabase } from '@layover/db';
import { engine as engineRow } from '@layover/db/schema';
import type { Logger } from 'pino';
import { localAdmin } from './accounts/actor.ts';
import { issueSetupLink } from './accounts/links.ts';
import { watchRevocations } from './accounts/revocations.ts';
import { Confinement } from './confinement/confinement.ts';
import type { Tower } from './context.ts';
import { type Commit, Engine } from './engine/engine.ts';
import { throughOutage } from './engine/retry.ts';
import { keepAwake } from './engine/wake.ts';
import { LayoverError, messageOf } from './errors.ts';
import { watchGroundStopFile } from './factories/ground-stop.ts';
import { createApp } from './http/app.ts';
import { listen } from './http/listen.ts';
import { siteOf } from './http/site.ts';
import { startCourier } from './notifications/courier.ts';
import { enqueueNotices } from './notifications/enqueue.ts';
import { Outbox } from './notifications/outbox.ts';
import { startPolling } from './polling/poller.ts';
import { machineId } from './processes/index.ts';
import { startHeartbeat } from './recovery/heartbeat.ts';
import { reviewSettledElsewhere, settleOwnLeftovers } from './recovery/ownerless.ts';
import { probeRefusedRunners } from './recovery/pauses.rules.ts';
import { Jobs } from './runs/jobs.ts';
import { Supervisor } from './runs/supervisor.ts';
import { startTracing } from './telemetry/tracing.ts';
import { every } from './time/every.ts';
import { prune } from './time/retention.ts';
import { clearServing, ensureIdentity, markServing } from './tower-files.ts';
import { push } from './versions/push.ts';
import { cleanUp, cleanUpEveryMs } from './workspaces/clean-up.ts';

/** A database that goes away during start-up is given this long to come back. */
const startPatienceMs = 20_000;
const pruneEveryMs = 3_600_000;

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

export interface RunningTower extends Tower {
  localToken: string;
  /** The one-time link that creates the first admin, while there is none. It is a secret: keep it out of logs. */
  setupLink?: string;
  /** Resolves when it has closed, whoever asked it to. */
  stopped: Promise<void>;
}

type Defer = (close: () => unknown) => void;

async function assemble(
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

async function announceConfinement({ confinement, log }: Tower): Promise<void> {
  const status = await confinement.status();
  if (status.confined) return log.info('Runs are confined');
  const level = status.cause === 'switched_off' ? 'info' : 'warn';
  log[level](`Runs are not confined, so they can read the Tower's token and secrets. ${status.detail}`);
}

async function tryToStart(options: TowerOptions): Promise<RunningTower> {
  const { dataDir, log, factory } = options;
  const closers: (() => unknown)[] = [];
  const defer: Defer = (close) => closers.unshift(close);
  const closing = new AbortController();
  const hurry = new AbortController();
  setMaxListeners(0, closing.signal, hurry.signal);
  let supervisor: Supervisor | undefined;
  let stopping = false;
  let beginStop = () => {};

  const stopped = new Promise<void>((resolve) => {
    beginStop = resolve;
  }).then(async () => {
    await supervisor?.drain();
    closing.abort();
    for (const close of closers)
      await Promise.resolve()
        .then(close)
        .catch((err) => log.warn({ err }, 'Closing failed'));
  });

  function stop({ now = false } = {}): Promise<void> {
    stopping = true;
    if (supervisor) supervisor.takesRuns = false;
    if (now) {
      hurry.abort();
      supervisor?.giveUp();
      supervisor?.cutOffAll({
        kind: 'interrupted',
        detail: 'Its Tower was stopped. Its process was seen to be gone.',
      });
    }
    beginStop();
    return stopped;
  }

  try {
    const { tower, localToken, listener, database, site, outbox } = await assemble(options, defer, {
      closing: closing.signal,
      isStopping: () => stopping,
      stop,
    });
    supervisor = tower.supervisor;
    defer(await startTracing(tower));
    defer(watchGroundStopFile(tower));
    await Promise.all([settleOwnLeftovers(tower), reviewSettledElsewhere(tower)]);
    if (factory) await push(tower, localAdmin, factory.source, factory);
    const revocations = await watchRevocations(tower, database);
    const app = createApp(tower, { localToken, site, revocations, isReady: () => !stopping });
    const answerRequests = () => listener.serve(getRequestListener(app.fetch));
    if (options.visiting) {
      answerRequests();
      return { ...tower, localToken, stopped };
    }
    const setupLink = site.noAuth ? undefined : await issueSetupLink(tower);
    markServing(dataDir, tower.url);
    defer(() => clearServing(dataDir));

    supervisor.takesRuns = !options.watchOnly && !options.stopAsked?.();
    if (supervisor.takesRuns) void announceConfinement(tower);
    await tower.engine.decide((turn) => {
      for (const each of turn.world.factories.values()) probeRefusedRunners(turn, each);
    });
    defer(await keepAwake(tower, database));
    defer(startHeartbeat(tower));
    defer(await startCourier(tower, database, outbox, hurry.signal));
    defer(startPolling(tower, hurry.signal));
    defer(
      every(pruneEveryMs, () =>
        prune(tower).catch((err) => log.warn({ err }, 'History could not be pruned')),
      ),
    );
    defer(every(cleanUpEveryMs, () => cleanUp(tower)));
    // Last, so that /readyz tells the truth and no request can stop a Tower that is half started.
    answerRequests();
    log.info({ tower: tower.id, url: tower.url, database: tower.databaseKind }, 'The Tower is ready');
    return { ...tower, localToken, setupLink, stopped };
  } catch (error) {
    await stop({ now: true });
    throw error;
  }
}

/** Starts a Tower. When this resolves, what an earlier one left is settled and triggers are accepted. */
export const startTower = (options: TowerOptions): Promise<RunningTower> =>
  throughOutage(AbortSignal.timeout(startPatienceMs), () => tryToStart(options)).catch((cause) => {
    if (!isUnavailable(cause)) throw cause;
    const reason = messageOf(cause.cause ?? cause);
    const message = `The Tower could not start, because its database or disk kept failing (${reason}). Put that right and start it again; nothing was lost.`;
    throw new LayoverError('unavailable', message, { cause });
  });
