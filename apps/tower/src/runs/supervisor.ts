import { settingsFor } from '@layover/config';
import type { Db } from '@layover/db';
import type { Tower } from '../context.ts';
import { conclude } from '../engine/conclude.rules.ts';
import type { Sequel } from '../engine/engine.ts';
import { must, type Run } from '../engine/state.ts';
import type { Turn } from '../engine/turn.ts';
import type { World } from '../engine/world.ts';
import { newToken, sha256 } from '../ids.ts';
import { headroomOf } from '../money/meter.rules.ts';
import { startWatchdog } from '../processes/index.ts';
import { attend } from './attend.ts';
import { claimRun } from './claim.rules.ts';
import type { Outcome } from './end-run.rules.ts';
import type { Jobs } from './jobs.ts';
import { LocalRun } from './local-run.ts';
import { loadMaterials } from './payload.ts';
import type { Claim } from './prepare.ts';

/** How long a run that is beyond this Tower's share is left for the other Towers. */
const courtesyMs = 150;

export interface SupervisorOptions {
  jobs: Jobs;
  machineId: string;
  /** The most runs that this Tower has at once. */
  capacity?: number;
}

/** This Tower's runs. It claims them, and keeps their processes in step with what the rules have decided. */
export class Supervisor {
  /** False until clean-up is done, and again once the Tower drains. */
  takesRuns = false;
  /** Whether this Tower's GROUND_STOP file exists, which counts even while the database is down. */
  grounded = false;
  /** How many Towers take runs, this one among them. */
  towers = 1;
  readonly #runs = new Map<string, { local: LocalRun; tokenHash: string; settled: Promise<void> }>();
  /** By hash, the tokens of its runs that were alive at the last commit. */
  readonly #tokens = new Map<string, LocalRun>();
  readonly #watchdog = startWatchdog();
  readonly #giveUp = new AbortController();
  #courtesy: NodeJS.Timeout | undefined;
  #courtesyOver = false;

  constructor(
    private readonly tower: () => Tower,
    readonly options: SupervisorOptions,
  ) {}

  get admits(): boolean {
    return this.takesRuns && !this.grounded;
  }

  get runs(): LocalRun[] {
    return Array.from(this.#runs.values(), ({ local }) => local);
  }

  get size(): number {
    return this.#runs.size;
  }

  find(runId: string): LocalRun | undefined {
    return this.#runs.get(runId)?.local;
  }

  holderOf(tokenHash: string): LocalRun | undefined {
    return this.#tokens.get(tokenHash);
  }

  /** Claims runs in the transaction that admitted them where it can, so that a hop costs one commit. */
  async claim(turn: Turn, tx: Db): Promise<Sequel> {
    const { liveRuns } = turn.world;
    const live = this.admits ? [...liveRuns.values()] : [];
    const unclaimed = live.filter(({ status }) => status === 'starting');
    const room = this.#room(live, unclaimed.length);
    // Jobs are made and taken only under the engine's lock. So if all are new and wanted, the answer is known.
    const takesAll = room === unclaimed.length && unclaimed.every(({ jobId }) => jobId === null);
    const { taken } = await this.options.jobs.exchange(turn, tx, room);
    const runs = takesAll ? unclaimed : (await taken).flatMap((runId) => liveRuns.get(runId) ?? []);
    const claims = runs.flatMap((run) => (run.status === 'starting' ? this.#claimOne(turn, run) : []));
    if (claims.length > 0) conclude(turn, { admits: false });
    let ready: Claim[] = [];
    return {
      async withRows() {
        const loading = claims.map(async (claim) => ({
          ...claim,
          materials: await loadMaterials(tx, claim.itinerary, claim.run),
        }));
        [ready] = await Promise.all([Promise.all(loading), taken]);
      },
      afterCommit: () => {
        for (const claim of ready) this.#start(claim);
      },
    };
  }

  #room(live: Run[], unclaimed: number): number {
    const { id } = this.tower();
    const mine = live.filter(({ towerId }) => towerId === id).length;
    const room = Math.min(unclaimed, (this.options.capacity ?? Number.POSITIVE_INFINITY) - mine);
    const share = this.#courtesyOver ? room : Math.ceil(live.length / this.towers) - mine;
    this.#courtesyOver = false;
    if (share < room) {
      this.#courtesy ??= setTimeout(() => {
        this.#courtesy = undefined;
        this.#courtesyOver = true;
        this.tower()
          .engine.tick()
          .catch(() => {});
      }, courtesyMs);
    }
    return Math.min(room, share);
  }

  #claimOne(turn: Turn, run: Run): Omit<Claim, 'materials'> {
    const { world } = turn;
    const token = newToken('lvr');
    claimRun(turn, run, {
      towerId: this.tower().id,
      machineId: this.options.machineId,
      tokenHash: sha256(token),
    });
    const definition = world.definitionOf(run);
    const active = [...world.factories.values()].filter(({ versionId }) => versionId !== null);
    return {
      run,
      itinerary: world.itinerary(run.itineraryId),
      definition,
      definitions: [definition, ...active.map((factory) => world.definitionOf(factory))],
      agent: settingsFor(definition, run.pipeline, world.agentOf(run, run.agent)),
      jobId: must(run.jobId, 'job'),
      token,
      headroom: headroomOf(world, run, turn.now),
    };
  }

  #start(claim: Claim): void {
    const local = new LocalRun(this.tower(), claim, this.#watchdog);
    if (!this.admits)
      local.cutOff({ kind: 'interrupted', detail: 'Its Tower stopped taking runs as it started.' });
    const tokenHash = sha256(claim.token);
    const settled = attend(this.tower(), local, this.#giveUp.signal).finally(() => {
      this.#runs.delete(claim.run.id);
      this.#tokens.delete(tokenHash);
    });
    this.#runs.set(claim.run.id, { local, tokenHash, settled });
    this.#tokens.set(tokenHash, local);
  }

  /** Ends the processes of runs that have been told to stop, or that another Tower has settled. */
  reconcile(world: World): void {
    for (const { local, tokenHash } of this.#runs.values()) {
      const run = world.liveRuns.get(local.claim.run.id);
      if (!run?.tokenHash) this.#tokens.delete(tokenHash);
      if (!run) local.kill({ kind: 'interrupted', detail: 'Another Tower took it over.' });
      else if (run.stop?.cause === 'money') local.stop({ kind: 'halted', detail: run.stop.detail });
      else if (run.stop) local.cutOff({ kind: 'halted', detail: run.stop.detail });
    }
  }

  cutOffAll(outcome: Outcome): void {
    for (const local of this.runs) local.cutOff(outcome);
  }

  /** Stops waiting for a database that is away. What stays unsettled is recovered at the next start. */
  giveUp(): void {
    this.#giveUp.abort();
  }

  /** Takes no more runs, and resolves when those it has are settled. */
  async drain(): Promise<void> {
    this.takesRuns = false;
    clearTimeout(this.#courtesy);
    await this.tower().engine.idle();
    await Promise.all(Array.from(this.#runs.values(), ({ settled }) => settled));
    this.giveUp();
    await this.#watchdog.close();
  }
}
