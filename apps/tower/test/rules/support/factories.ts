import type { Random } from './random.ts';

export const sourceOf = (toml: string) => ({
  dir: '/factory',
  main: 'layover.toml',
  files: { 'layover.toml': toml },
});

const table = (header: string, keys: object) =>
  [
    header,
    ...Object.entries(keys).flatMap(([key, value]) =>
      value === undefined ? [] : `${key} = ${JSON.stringify(value)}`,
    ),
  ].join('\n');

export const preamble = `[layover]
name = "f"
timezone = "UTC"
[runners.paid]
cli = "claude"
[runners.other]
cli = "codex"
[runners.free]
command = ["script"]
cost = "none"`;

function randomRoutes(random: Random, names: string[]): string[] {
  const { pick, chance, some, int } = random;
  const taken = new Set<string>();
  const routes: string[] = [];
  function add(senders: string[], to: string, keys: object): void {
    const from = senders.filter((name) => !taken.has(`${name}>${to}`));
    if (from.length === 0) return;
    for (const name of from) taken.add(`${name}>${to}`);
    const approval = chance(0.1) || undefined;
    const pipelines = chance(0.12) ? [pick(['main', 'side'])] : undefined;
    routes.push(table('[[routes]]', { from, to, approval, pipelines, ...keys }));
  }
  const join = () => ({
    join: pick(['all', 'all', 'any', 'dispatched']),
    timeout: pick([undefined, '90s', '10m']),
  });

  for (let diamonds = int(1, 2), top = 'a'; diamonds > 0; diamonds--, top = pick(names)) {
    const helpers = some(
      names.filter((name) => name !== top),
      int(2, 3),
    );
    for (const helper of helpers) add([top], helper, {});
    const bottom = pick([top, pick(names)]);
    add(helpers, bottom, join());
    if (bottom !== top && chance(0.7)) add([bottom], top, {});
  }
  for (let extra = int(0, 4); extra > 0; extra--) {
    const keys = pick([{}, { mode: 'spawn' }, { mode: 'spawn' }, join()]);
    add(some(names, 'join' in keys ? 2 : 1), pick(names), keys);
  }
  return routes;
}

/** A small factory with tight rails, as the text of its file. */
export function randomFactory(random: Random): string {
  const { pick, chance, int } = random;
  const names = ['a', 'b', 'c', 'd', 'e'].slice(0, int(3, 5));
  const sometimes = <T>(odds: number, value: T) => (chance(odds) ? value : undefined);
  const schedule = () =>
    `trigger = ${pick(['"manual"', '"manual"', '{ every = "5m" }', '{ cron = "*/20 * * * *" }'])}`;
  const pipeline = (name: string, entry: string) =>
    `${table(`[pipelines.${name}]`, {
      entry,
      overlap: pick(['skip', 'skip', 'allow']),
      workspace: pick(['shared', 'per-itinerary']),
      must_reach: sometimes(0.15, pick(names)),
      reserve_usd: sometimes(0.25, pick([0.3, 1])),
      max_concurrent_runs: sometimes(0.2, int(1, 2)),
    })}\n${schedule()}`;
  return [
    preamble,
    table('[defaults]', {
      max_hops: pick([2, 4, 8, 20, 20]),
      max_runs: pick([3, 6, 30, 30]),
      fuel_usd: pick([0.5, 1, 5, 5]),
      max_concurrent_runs: pick([1, 2, 4, 8]),
      max_recovery_attempts: int(0, 2),
      max_spawns: int(1, 3),
      max_spawn_generations: int(1, 2),
    }),
    table('[reserve]', { fuel_usd: pick([1, 2, 100, 100]), window: pick(['10m', '1h']) }),
    ...names.map((name) =>
      table(`[agents.${name}]`, {
        prompt: 'Work.',
        entry: name === 'a',
        runner: pick(['paid', 'paid', 'other', 'free']),
        access: pick(['read-only', 'read-only', 'read-write']),
        recovery: pick(['automatic', 'automatic', 'manual', 'never']),
        max_concurrent: sometimes(0.15, 1),
      }),
    ),
    pipeline('main', 'a'),
    pipeline('side', pick(names)),
    chance(0.25) ? `[pipelines.later]\nresumes = true\nroutes_from = "main"\n${schedule()}` : '',
    ...randomRoutes(random, names),
  ].join('\n');
}
