import { setMaxListeners } from 'node:events';
import { getRequestListener } from '@hono/node-server';
import { isUnavailable } from '@layover/db';
import { localAdmin } from './accounts/actor.ts';
import { issueSetupLink } from './accounts/links.ts';
import { watchRevocations } from './accounts/revocations.ts';
import { assemble, type Defer, type TowerOptions } from './assemble.ts';
import type { Tower } from './context.ts';
import { throughOutage } from './engine/retry.ts';
import { keepAwake } from './engine/wake.ts';
import { LayoverError, messageOf } from './errors.ts';
import { watchGroundStopFile } from './factories/ground-stop.ts';
import { createApp } from './http/app.ts';
import { startCourier } from './notifications/courier.ts';
import { startPolling } from './polling/poller.ts';
import { startHeartbeat } from './recovery/heartbeat.ts';
import { reviewSettledElsewhere, settleOwnLeftovers } from './recovery/ownerless.ts';
import { probeRefusedRunners } from './recovery/pauses.rules.ts';
import type { Supervisor } from './runs/supervisor.ts';
import { startTracing } from './telemetry/tracing.ts';
import { every } from './time/every.ts';
import { prune } from './time/retention.ts';
import { clearServing, markServing } from './tower-files.ts';
import { push } from './versions/push.ts';
import { cleanUp, cleanUpEveryMs } from './workspaces/clean-up.ts';

export type { TowerOptions };

/** A database that goes away during start-up is given this long to come back. */
const startPatienceMs = 20_000;
const pruneEveryMs = 3_600_000;

export interface RunningTower extends Tower {
  localToken: string;
  /** The one-time link that creates the first admin, while there is none. It is a secret: keep it out of logs. */
  setupLink?: string;
  /** Resolves when it has closed, whoever asked it to. */
  stopped: Promise<void>;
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
