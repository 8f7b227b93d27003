import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { checkout, sandbox } from '../rehearsal/support.ts';

const round = ['tester', 'reviewer', 'developer'];

test('a copy of the folder fixes the bug on its second attempt, twice at once, with no git identity', async () => {
  using box = sandbox();
  cpSync(join(checkout, 'examples/keyless'), join(box.dir, 'copy'), { recursive: true });
  const run = async () => {
    const { stdout } = await box.layover([
      'run',
      'fix',
      'Go',
      '--json',
      '-c',
      'copy/layover.toml',
      '--data-dir',
      join(box.home, crypto.randomUUID()),
    ]);
    return JSON.parse(stdout);
  };
  const itineraries = await Promise.all([run(), run()]);

  for (const { state, runs, reports, result, cost } of itineraries) {
    expect({ state, usd: cost.usd, outcome: result.outcome }).toEqual({
      state: 'finished',
      usd: 0,
      outcome: 'success',
    });
    expect(runs.map(({ agent }) => agent)).toEqual(['developer', ...round, ...round]);
    expect(reports.filter(({ agent }) => agent === 'tester').map(({ headline }) => headline)).toEqual([
      'FAIL: the test "2000 is a leap year" fails',
      'PASS: all 4 tests pass',
    ]);
    const { stdout } = await execa('git', ['log', '--format=%s'], { cwd: result.data.repository });
    expect(stdout.split('\n')).toEqual([
      'Keep every fourth century',
      'Make centuries common years',
      'Add the calendar',
    ]);
  }
  expect(itineraries[0].result.data.repository).not.toBe(itineraries[1].result.data.repository);
});
