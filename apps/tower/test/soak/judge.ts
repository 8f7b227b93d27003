import type { Sample } from './measure.ts';

/** How far a figure may rise that should not depend on history at all. */
const steady: Record<string, number> = {
  'heap MB': 4,
  'resident MB': 60,
  // The embedded Postgres keeps a table's files open, and makes some only at its first vacuum.
  'file handles': 30,
  'database log MB': 34,
};
/** What the work of one moment may add to a count, or to a size in MB. */
const noise = { count: 8, size: 0.5 };

const mean = (values: number[]) => values.reduce((sum, value) => sum + value, 0) / values.length;

/**
 * Compares the two halves of the time after the retention horizon. A figure that follows history may rise by a
 * third of what it would if nothing were ever pruned, and by as much as the pace of work did.
 */
export function judge(
  samples: Sample[],
  { horizonMs, retentionMs }: { horizonMs: number; retentionMs: number },
) {
  const settled = samples.filter(({ ms }) => ms >= horizonMs);
  const halves = [settled.slice(0, settled.length >> 1), settled.slice(settled.length >> 1)];
  const [early, late] = halves.map((half) => mean(half.map(({ ms }) => ms))) as [number, number];
  const retained = ({ ms, processes }: Sample) =>
    processes - (samples.findLast((each) => each.ms <= ms - retentionMs)?.processes ?? 0);
  const [slower, faster] = halves.map((half) => mean(half.map(retained))) as [number, number];
  const speedUp = Math.max(0, faster / slower - 1);
  return Object.keys(samples.at(-1)!.values).map((name) => {
    const [before, after] = halves.map((half) => mean(half.map(({ values }) => values[name] ?? 0))) as [
      number,
      number,
    ];
    const empty = samples[0]!.values[name] ?? 0;
    const history = Math.max(0, before - empty);
    const rise = history * (speedUp + (late - early) / early / 3);
    const allowed = steady[name] ?? rise + (name.endsWith('MB') ? noise.size : noise.count);
    const verdict = name.startsWith('kept:') ? 'kept' : after - before <= allowed ? 'flat' : 'GROWS';
    return { name, before, after, allowed, verdict };
  });
}
