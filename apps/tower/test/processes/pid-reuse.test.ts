import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { machineId, minimalEnvironment } from '../../src/processes/index.ts';
import { bundle } from './support.ts';

const inNamespace = (...command: string[]) =>
  spawnSync('unshare', ['-rpf', '--kill-child', '--mount-proc', 'sh', '-c', '"$@"; exit', 'sh', ...command], {
    encoding: 'utf8',
    env: minimalEnvironment(),
    timeout: 100_000,
    killSignal: 'SIGKILL',
  });

test.runIf(process.platform === 'linux')(
  "whoever is given a dead run's pid is left alone",
  async ({ skip }) => {
    skip(!process.env.CI && inNamespace('true').status !== 0, 'This machine allows no pid namespace.');
    const { stdout, stderr } = inNamespace(process.execPath, await bundle('reuse.ts'));
    expect(stderr).toBe('');
    const { machineId: otherMachine, ...seen } = JSON.parse(stdout);
    expect(seen).toEqual({
      pidWasReused: true,
      heirSurvives: true,
      leaderlessGroupSurvives: true,
      nonsenseIsHarmless: true,
      foundAfterWrap: true,
    });
    expect(otherMachine).not.toBe(await machineId());
  },
);
