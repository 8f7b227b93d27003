import type { TestFactory } from './tower.ts';

export const minute = 60_000;
export const hour = 60 * minute;
export const day = 24 * hour;

/** A clock that stands still until it is moved. Pass it as a Tower's options. */
export function controlledClock(start = '2027-03-01T00:00:00Z') {
  let time = Date.parse(start);
  return {
    now: () => time,
    /** Moves time on in steps, and lets the Tower take up what is due after each. */
    async advance(factory: TestFactory, ms: number, stepMs = ms) {
      for (let passed = 0; passed < ms; passed += stepMs) {
        time += stepMs;
        await factory.tower.engine.tick();
      }
    },
    /** Moves time on with no Tower looking. */
    skip(ms: number) {
      time += ms;
    },
  };
}
