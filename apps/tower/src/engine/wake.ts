import type { Database } from '@layover/db';
import type { Tower } from '../context.ts';
import { changeChannel } from './save.ts';

/** Timers stand still while a machine sleeps, so a distant deadline is looked at again this often. */
const longestNapMs = 1000;
/** Another Tower's changes come in bursts, and one catch-up serves them all. */
const catchUpDelayMs = 10;

/** Ticks the engine when a deadline comes, and when another Tower has changed something. */
export async function keepAwake({ engine, now, log }: Tower, database: Database): Promise<() => void> {
  let deadline = 0;
  let heard = 0;
  let timer: NodeJS.Timeout | undefined;
  let firesAt = Number.POSITIVE_INFINITY;
  let stopped = false;

  function lookIn(delayMs: number): void {
    const at = performance.now() + delayMs;
    if (stopped || at >= firesAt) return;
    clearTimeout(timer);
    firesAt = at;
    timer = setTimeout(look, delayMs);
  }
  const napMs = () => Math.max(1, Math.min(deadline - now(), longestNapMs));

  async function look(): Promise<void> {
    firesAt = Number.POSITIVE_INFINITY;
    try {
      if (deadline <= now() || heard > engine.revision) {
        heard = 0;
        await engine.tick();
        deadline = await engine.read((world) => world.nextDeadline());
      }
      lookIn(napMs());
    } catch (err) {
      log.debug({ err }, 'A tick failed, and will be tried again');
      deadline = 0;
      lookIn(longestNapMs);
    }
  }

  function hear(revision: number): void {
    heard = Math.max(heard, revision);
    if (heard > engine.revision) lookIn(catchUpDelayMs);
  }

  engine.on('commit', ({ world }) => {
    deadline = world.nextDeadline();
    lookIn(napMs());
  });
  // Anything may have happened while the connection was down.
  await database.listen(
    changeChannel,
    (payload) => hear(Number(payload)),
    () => hear(Number.POSITIVE_INFINITY),
  );
  lookIn(0);
  return () => {
    stopped = true;
    clearTimeout(timer);
  };
}
