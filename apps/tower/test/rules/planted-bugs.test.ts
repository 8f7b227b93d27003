import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { compileFunction } from 'node:vm';
import { build } from 'esbuild';
import { expect, test } from 'vitest';
import type { Simulation } from './support/simulation.ts';

/** The simulation, bundled with one piece of one source file replaced. */
async function simulationWith(file: string, right: string, wrong: string): Promise<typeof Simulation> {
  const target = join(import.meta.dirname, '../../src', file);
  const pieces = readFileSync(target, 'utf8').split(right);
  expect(pieces, `${file} should hold "${right}" once`).toHaveLength(2);
  const { outputFiles } = await build({
    entryPoints: [join(import.meta.dirname, 'support/simulation.ts')],
    bundle: true,
    write: false,
    platform: 'node',
    format: 'cjs',
    plugins: [
      {
        name: 'plant',
        setup: ({ onLoad }) =>
          onLoad({ filter: /\.rules\.ts$/ }, ({ path }) =>
            path === target ? { contents: pieces.join(wrong), loader: 'ts' } : undefined,
          ),
      },
    ],
  });
  const module: any = {};
  compileFunction(outputFiles[0].text, ['module', 'require'])(module, createRequire(import.meta.url));
  return module.exports.Simulation;
}

test.each([
  [
    'no join mixes waves',
    'routing/waves.rules.ts',
    'return latest(a, isLaterPass) - latest(b, isLaterPass)',
    'return 0',
  ],
  [
    'no join fires twice for a wave',
    'routing/waves.rules.ts',
    '[...releasedAsOlder.values()].includes(false)',
    'false',
  ],
  [
    'a join `all` waits for all',
    'routing/barriers.rules.ts',
    'stillToReport(itinerary, at).length === 0',
    'true',
  ],
  ['Hops', 'recovery/continue.rules.ts', 'task.hop + Number(!free)', 'task.hop'],
  ['max_runs', 'runs/tasks.rules.ts', 'placesLeft <= 0', 'placesLeft < 0'],
  ['Reserve', 'money/reserve.rules.ts', 'pot.spent + unspent(pot) + need', 'pot.spent + need'],
  ['one probe at a time', 'runs/obstacles.rules.ts', 'if (pause.probeRunId)', 'if (false)'],
  ['the ledger adds up', 'money/ledger.rules.ts', 'bucket.charged + amount', 'amount'],
  ['no deadline is lost', 'factories/summary.rules.ts', 'reserve.lowUntil,', ''],
])('the random factories catch a bug planted against "%s"', async (invariant, file, right, wrong) => {
  const Planted = await simulationWith(file, right, wrong);
  const playAll = () => {
    for (let seed = 0; seed < 2000; seed++) new Planted(seed).play(50);
  };
  expect(playAll).toThrow(new RegExp(`^${invariant}: `));
});
