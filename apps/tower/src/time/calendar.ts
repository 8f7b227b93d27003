import type { Schedule } from '@layover/config';
import { Cron } from 'croner';

const formats = new Map<string | undefined, Intl.DateTimeFormat>();

/** The date and minute on a zone's clocks, as `2027-03-14 02:30`. With no zone, the Tower's own. */
function wallClock(ms: number, timeZone: string | undefined): string {
  const format =
    formats.get(timeZone) ??
    new Intl.DateTimeFormat('sv-SE', { timeZone, dateStyle: 'short', timeStyle: 'short' });
  formats.set(timeZone, format);
  return format.format(ms);
}

export const dayOf = (ms: number, timeZone: string | undefined): string =>
  wallClock(ms, timeZone).slice(0, 10);

/** A schedule's first tick after `now`, however many were missed. `lastDue` is the tick just taken. */
export function nextTick(
  schedule: Schedule,
  now: number,
  timezone?: string,
  lastDue?: number,
): number | null {
  if ('everyMs' in schedule) {
    const anchor = lastDue ?? now;
    return anchor + (Math.floor((now - anchor) / schedule.everyMs) + 1) * schedule.everyMs;
  }
  const cron = new Cron(schedule.cron, { timezone });
  // When the clocks go back, a time of day comes twice. A cron that names its hour takes it once.
  const namesItsHour = !schedule.cron.trim().split(/\s+/)[1]?.startsWith('*');
  const isTaken = (time: number) =>
    time <= now ||
    (namesItsHour && lastDue !== undefined && wallClock(time, timezone) <= wallClock(lastDue, timezone));
  for (let from = now; ; from += 60_000) {
    const next = cron.nextRun(new Date(from))?.getTime() ?? null;
    if (next === null || !isTaken(next)) return next;
  }
}
