import { isDeepStrictEqual } from 'node:util';
import type { Tower } from '../context.ts';
import type { Reader } from '../runners/types.ts';
import type { Claim } from '../runs/prepare.ts';
import { noCost } from './ledger.rules.ts';
import { headroomOf, meter } from './meter.rules.ts';
import { type Price, priceUsage } from './price.ts';

/** Gathers a burst of lines into one reading, and lets a run that prints its cost last exit unharmed. */
const gatherMs = 20;
/** A reading that takes longer than this to store means that the rails cannot see it. */
const patienceMs = 1000;

/** Stores what a run spends while it streams, so that the rails can stop it. */
export class LiveMeter {
  #stored: Price = { ...noCost, source: 'unreported' };
  /** What it may spend in all while the database is out of reach. */
  #allowance: number;
  #timer: NodeJS.Timeout | undefined;
  #storing = false;
  #unstoredSince: number | undefined;
  #polling: Promise<void> | undefined;
  #closed = false;

  constructor(
    private readonly tower: Tower,
    private readonly claim: Claim,
    private readonly reader: Reader,
    private readonly onBlindOverspend: () => void,
  ) {
    this.#allowance = claim.headroom.share;
  }

  /** Called when the usage may have changed. */
  nudge(): void {
    if (this.claim.run.free || this.#closed) return;
    this.#timer ??= setTimeout(() => {
      this.#timer = undefined;
      this.#take().catch((err) =>
        this.tower.log.debug({ err, run: this.claim.run.id }, 'Spend was not stored'),
      );
    }, gatherMs);
  }

  /** Called at a steady pace, for usage that a CLI keeps in a file and for readings still to be stored. */
  poll(): void {
    if (this.#unstoredSince !== undefined) this.nudge();
    this.#polling ??= this.reader.poll?.().then(() => {
      this.#polling = undefined;
      this.nudge();
    });
  }

  async close(): Promise<Price> {
    this.#closed = true;
    clearTimeout(this.#timer);
    await this.#polling;
    await this.reader.poll?.();
    return priceUsage(this.reader.usage(), this.claim);
  }

  async #take(): Promise<void> {
    const price = await priceUsage(this.reader.usage(), this.claim);
    if (this.#closed || isDeepStrictEqual(price, this.#stored)) return;
    this.#unstoredSince ??= performance.now();
    const blind = performance.now() - this.#unstoredSince > patienceMs;
    if (blind && price.metered >= this.#allowance) this.onBlindOverspend();
    if (this.#storing) return;
    this.#storing = true;
    try {
      this.#allowance = await this.tower.engine.decide((turn) => {
        const run = turn.world.liveRuns.get(this.claim.run.id);
        if (!run) return 0;
        meter(turn, run, price);
        return price.metered + headroomOf(turn.world, run, turn.now).share;
      });
      this.#stored = price;
      this.#unstoredSince = undefined;
      this.nudge();
    } finally {
      this.#storing = false;
    }
  }
}
