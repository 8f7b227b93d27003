import { setImmediate } from 'node:timers/promises';
import type { Tower } from '../context.ts';
import { isDatabaseAway } from '../engine/retry.ts';
import { messageOf } from '../errors.ts';
import { noCost } from '../money/ledger.rules.ts';
import { LiveMeter } from '../money/live-meter.ts';
import type { Price } from '../money/price.ts';
import type { ProcessIdentity, RunProcess, Watchdog } from '../processes/index.ts';
import { endResidency } from '../residents/ending.ts';
import { readerFor } from '../runners/index.ts';
import { sizeOf } from '../runners/tokens.ts';
import type { Reader } from '../runners/types.ts';
import { clip } from '../text.ts';
import { captureOutput } from '../transcripts/capture.ts';
import type { Masker } from '../transcripts/mask.ts';
import type { Ending, Outcome } from './end-run.rules.ts';
import { maskerFor } from './environment.ts';
import { runFolder, transcriptPath } from './folder.ts';
import { type Claim, prepareRun } from './prepare.ts';
import { Vigil, vigilStepMs } from './vigil.ts';

const longestDetail = 2000;

let lastTurn = Promise.resolve();

/** A spawn blocks for a millisecond or two. So answers that are due go first, and other work comes between spawns. */
function turnToSpawn(): Promise<void> {
  lastTurn = lastTurn.then(() => setImmediate());
  return lastTurn;
}

interface Hooks {
  onSpawn(identity: ProcessIdentity, payload: string): void;
  onWritten(totalBytes: number): void;
}

/** A run on this Tower, from its claim until its process and all that it started are gone. */
export class LocalRun {
  readonly masker: Masker;
  #process: RunProcess | undefined;
  #reader: Reader | undefined;
  #vigil: Vigil | undefined;
  #reachedMcp = false;
  /** Ends what is done before its process starts, such as `setup`. */
  readonly #preparation = new AbortController();
  #releaseWorkspace: (() => void) | undefined;
  /** Why the Tower wants it stopped, and why it did signal it. The latter outranks the runner's verdict. */
  #wanted: Outcome | undefined;
  #imposed: Outcome | undefined;

  constructor(
    private readonly tower: Tower,
    readonly claim: Claim,
    private readonly watchdog: Watchdog,
  ) {
    this.masker = maskerFor(claim.agent, tower.env, claim.token);
  }

  noteMcpRequest(): void {
    this.#reachedMcp = true;
    this.#vigil?.noteActivity();
  }

  /** Ends it gently. One that has printed its final result is left to exit, unless it takes up work again. */
  stop(outcome: Outcome): void {
    this.#wanted ??= outcome;
    if (!this.#reader?.finished()) this.#impose(this.#wanted);
  }

  /** Ends it even if it has printed its result, which then does not count: its last tool calls may have been refused. */
  cutOff(outcome: Outcome): void {
    this.#wanted ??= outcome;
    this.#impose(outcome);
  }

  kill(outcome: Outcome): void {
    this.cutOff(outcome);
    this.#process?.kill();
  }

  #impose(outcome: Outcome): void {
    if (!this.#process) {
      this.#preparation.abort();
      return;
    }
    // One that has exited is judged by how it did, or finished work would be done again.
    if (this.#process.isAlive()) this.#imposed ??= outcome;
    this.#process.stop();
  }

  /** Never rejects: whatever goes wrong is the run's ending. */
  async execute(hooks: Hooks): Promise<Ending> {
    const { run } = this.claim;
    const ending = await this.#start(hooks).catch((error): Ending => {
      if (this.#wanted && !this.#process)
        return { outcome: { kind: 'unstarted', detail: this.#wanted.detail }, cost: noCost };
      if (isDatabaseAway(error)) {
        return {
          outcome: { kind: 'unstarted', detail: 'The database was out of reach as it started.' },
          cost: noCost,
        };
      }
      this.#process?.kill();
      return { outcome: { kind: 'refused', detail: messageOf(error) }, cost: noCost };
    });
    this.watchdog.forget(run.id);
    this.#releaseWorkspace?.();
    const detail = clip(this.masker.text(ending.outcome.detail), longestDetail);
    return { ...ending, outcome: { ...ending.outcome, detail } };
  }

  async #start(hooks: Hooks): Promise<Ending> {
    const { run, agent, definition, definitions } = this.claim;
    this.watchdog.watch(run.id);
    const { launch, cwd, payload, earlier, folders } = await prepareRun(this.tower, this.claim, {
      mask: this.masker.text,
      signal: this.#preparation.signal,
      defer: (release) => {
        this.#releaseWorkspace = release;
      },
    });
    await turnToSpawn();
    if (this.#wanted) return { outcome: { kind: 'unstarted', detail: this.#wanted.detail }, cost: noCost };

    const reader = readerFor(agent.runner, {
      runDir: runFolder(this.tower.dataDir, run.id),
      env: launch.env,
      earlier,
    });
    const options = { ...launch, runId: run.id, cwd, graceMs: definition.defaults.stopGraceMs };
    const child = await this.tower.confinement.start(options, { ...folders, definitions });
    this.watchdog.watch(run.id, child.identity);
    this.#process = child;
    this.#reader = reader;
    hooks.onSpawn(child.identity, payload);
    if (this.#wanted) this.#impose(this.#wanted);
    const ending = await this.#follow(child, reader, hooks);
    return endResidency(this.tower, this.claim, ending, {
      earlier,
      reader,
      env: launch.env,
      masker: this.masker,
    });
  }

  async #follow(child: RunProcess, reader: Reader, { onWritten }: Hooks): Promise<Ending> {
    const { run, agent, definition } = this.claim;
    const vigil = new Vigil(
      { ...definition.defaults, timeoutMs: agent.timeoutMs },
      reader,
      performance.now(),
    );
    this.#vigil = vigil;
    const meter = new LiveMeter(this.tower, this.claim, reader, () =>
      this.stop({
        kind: 'halted',
        detail: 'Stopped: it spent its share of the money while the database was away.',
      }),
    );
    const timer = setInterval(() => {
      meter.poll();
      if (this.#wanted) this.stop(this.#wanted);
      const due = vigil.look(performance.now());
      if (due?.kind === 'timed_out') this.#impose(due);
      else if (due) this.#impose(lingered(reader.verdict({ code: 0, signal: null }, this.#reachedMcp)));
    }, vigilStepMs);

    const [exit, capture] = await Promise.all([
      child.ended.finally(() => clearInterval(timer)),
      captureOutput({
        stdout: child.stdout,
        stderr: child.stderr,
        path: transcriptPath(this.tower.dataDir, run.id),
        masker: this.masker,
        onLine(line, stream) {
          reader.read(line, stream);
          meter.nudge();
        },
        onActivity: () => vigil.noteActivity(),
        onWritten,
      }),
    ]);
    const price = await meter.close();
    const outcome = this.#imposed ?? judged(reader.verdict(exit, this.#reachedMcp), price, this.claim);
    const remarks = [capture.error, exit.gone ? undefined : 'Some of its processes could not be ended.'];
    return {
      outcome: { ...outcome, detail: [outcome.detail, ...remarks].filter(Boolean).join(' ') },
      cost: wasTurnedAway(outcome, price, this.claim) ? noCost : price,
      exitCode: exit.code,
    };
  }
}

const lingered = (verdict: Outcome): Outcome => ({
  ...verdict,
  detail: `${verdict.detail} It did not exit after its final result, and was ended.`,
});

/** A budget flag in the factory's own arguments is no rail of the Tower's, so nothing would ever lift it. */
const judged = (verdict: Outcome, price: Price, { headroom }: Claim): Outcome =>
  verdict.kind === 'over_budget' && price.metered < headroom.alone * 0.9
    ? { ...verdict, kind: 'failed' }
    : verdict;

/** The service refused the very first call, so nothing was spent and probing uses up no Fuel. */
function wasTurnedAway({ kind }: Outcome, price: Price, { agent: { runner } }: Claim): boolean {
  const costIsRead = runner.kind === 'preset' || runner.cost !== undefined;
  const refused = kind === 'service_busy' || kind === 'service_refused';
  return refused && costIsRead && price.metered === 0 && sizeOf(price.tokens) === 0;
}
