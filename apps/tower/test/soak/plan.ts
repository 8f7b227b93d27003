import { parseArgs } from 'node:util';

const minute = 60_000;
const hour = 60 * minute;
const day = 24 * hour;

function refuse(message: string): never {
  console.error(
    `${message}\nUsage: npm run soak -- (--hours N [--processes N] | --days N) [--server] [--no-confine]`,
  );
  process.exit(2);
}

function readOptions() {
  const number = { type: 'string' } as const;
  const flag = { type: 'boolean' } as const;
  try {
    return parseArgs({
      options: { hours: number, days: number, processes: number, server: flag, 'no-confine': flag },
    }).values;
  } catch (error: any) {
    refuse(error.message);
  }
}

/** Retention is shortened where it has to be, so that the last part of every soak lies past the horizon. */
export function readPlan() {
  const { hours, days, processes, server, 'no-confine': unconfined } = readOptions();
  if ((hours === undefined) === (days === undefined)) refuse('Give --hours or --days.');
  const controlled = days !== undefined;
  const lengthMs = controlled ? Number(days) * day : Number(hours) * hour;
  if (!(lengthMs >= (controlled ? 8 * day : 15 * minute)))
    refuse('A soak takes at least 0.25 hours or 8 days.');
  if (processes !== undefined && (controlled || !(Number(processes) > 0)))
    refuse('--processes takes a number, and goes with --hours.');
  const retentionMs = controlled
    ? lengthMs >= 120 * day
      ? 90 * day
      : Math.floor(lengthMs / day / 3) * day
    : lengthMs / 6;
  const periods = controlled
    ? {
        keepMs: Math.min(2 * day, retentionMs / 2),
        buildEveryMs: 2 * day,
        choresEveryMs: 6 * hour,
        sampleEveryMs: day,
      }
    : {
        keepMs: retentionMs / 5,
        buildEveryMs: 2 * minute,
        choresEveryMs: minute,
        sampleEveryMs: lengthMs / 60,
      };
  return {
    ...{ controlled, server, lengthMs, retentionMs, ...periods },
    confine: !unconfined,
    horizonMs: controlled ? retentionMs + 2 * day : retentionMs * 2,
    processes: controlled ? 0 : Number(processes ?? (lengthMs / hour) * 40_000),
    format: (ms: number) =>
      controlled ? `${(ms / day).toFixed(0)} days` : `${(ms / minute).toFixed(1)} min`,
  };
}
