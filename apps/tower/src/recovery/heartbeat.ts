import { hostname } from 'node:os';
import { towers } from '@layover/db/schema';
import { and, eq, gt, sql } from 'drizzle-orm';
import type { Tower } from '../context.ts';
import { heartbeatSeconds } from '../runs/jobs.ts';
import { every } from '../time/every.ts';
import { settleOwnerless, settleOwnLeftovers } from './ownerless.ts';

const beatMs = 2000;
/** A longer gap between two beats means that this Tower was asleep, frozen or cut off. */
const longestGapMs = 5000;

export const isRecentlySeen = gt(towers.seenAt, sql`now() - make_interval(secs => ${heartbeatSeconds}::int)`);

/** Whether a Tower has been awake and connected for long enough that every other one had its chance to beat. */
export class Standing {
  #since = 0;
  #lastBeat = Number.NEGATIVE_INFINITY;

  /** `now` is on the wall clock, which unlike the monotonic one runs on while a machine sleeps. */
  noteBeat(now: number): void {
    if (Math.abs(now - this.#lastBeat) > longestGapMs) this.#since = now;
    this.#lastBeat = now;
  }

  noteFailure(): void {
    this.#lastBeat = Number.NEGATIVE_INFINITY;
  }

  mayJudge(now: number): boolean {
    return now - this.#lastBeat <= longestGapMs && this.#lastBeat - this.#since >= heartbeatSeconds * 1000;
  }
}

async function announce({ id, url, db, supervisor }: Tower, startedAt: number): Promise<void> {
  const { capacity = null } = supervisor.options;
  const row = {
    host: hostname(),
    url,
    capacity,
    takesRuns: supervisor.admits,
    startedAt,
    seenAt: sql`now()`,
  };
  await db
    .insert(towers)
    .values({ id, ...row })
    .onConflictDoUpdate({ target: towers.id, set: row });
  supervisor.towers = Math.max(1, await db.$count(towers, and(eq(towers.takesRuns, true), isRecentlySeen)));
}

async function judge(tower: Tower, standing: Standing): Promise<void> {
  const { supervisor, engine } = tower;
  const live = await engine.read((world) => [...world.liveRuns.values()]);
  if (live.length === 0) return;
  // A claim whose commit was never confirmed leaves a run here with no process.
  await settleOwnLeftovers(tower);
  if (live.some(({ status }) => status === 'starting')) await engine.tick();
  if (!standing.mayJudge(Date.now())) return;
  await supervisor.options.jobs.settleLapsed((runIds) =>
    settleOwnerless(tower, ({ id }) => runIds.includes(id)),
  );
}

/** Keeps this Tower's claims alive, and settles the runs of Towers that have stopped doing so. */
export function startHeartbeat(tower: Tower): () => Promise<void> {
  const { supervisor, log } = tower;
  const standing = new Standing();
  const startedAt = Date.now();
  let reachable = true;

  const stopBeating = every(beatMs, async () => {
    try {
      await supervisor.options.jobs.beat(supervisor.runs.map(({ claim }) => claim.jobId));
      standing.noteBeat(Date.now());
      await announce(tower, startedAt);
      if (!reachable) log.info('The database is back');
      reachable = true;
    } catch (err) {
      standing.noteFailure();
      if (reachable)
        log.warn({ err }, 'The database is out of reach. Live runs go on, and nothing new starts');
      reachable = false;
    }
  });
  // Apart from the beat, which a long recovery must not delay.
  const stopJudging = every(beatMs, () =>
    judge(tower, standing).catch((err) =>
      log[reachable ? 'warn' : 'debug']({ err }, 'Could not look for ownerless runs'),
    ),
  );

  return async () => {
    await Promise.all([stopBeating(), stopJudging()]);
    await tower.db
      .delete(towers)
      .where(eq(towers.id, tower.id))
      .catch(() => {});
  };
}
