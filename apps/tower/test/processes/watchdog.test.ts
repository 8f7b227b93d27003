import { execFileSync, spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { describe, expect, onTestFinished, test } from 'vitest';
import { endRun, minimalEnvironment, startProcess, startWatchdog } from '../../src/processes/index.ts';
import { bundle, listen, living, newRunId, runOptions } from './support.ts';

const FAMILY = fileURLToPath(new URL('fixtures/family.mjs', import.meta.url));

function watchdogOf(parent: number) {
  const all = execFileSync('ps', ['-Aww', '-o', 'pid=', '-o', 'ppid=', '-o', 'args='], { encoding: 'utf8' });
  const [, pid, args] = new RegExp(`^ *(\\d+) +${parent} (.*layover-watchdog.*)`, 'm').exec(all) ?? [];
  return pid ? { pid: Number(pid), args } : undefined;
}

async function startTower() {
  const runIds = [newRunId(), `${newRunId()}$(,'`, newRunId()];
  const tower = spawn(process.execPath, [await bundle('tower.ts'), FAMILY, ...runIds], {
    detached: true,
    env: minimalEnvironment(),
  });
  onTestFinished(async () => {
    tower.kill('SIGKILL');
    await Promise.all(runIds.map((runId) => endRun({ runId })));
  });
  const output = listen(tower.stdout);
  const pids = await output.pids(6);
  return {
    pid: tower.pid!,
    pids,
    /** Resolves once the Tower has handled the signal. */
    async pressCtrlC() {
      process.kill(-tower.pid!, 'SIGINT');
      await output.pids(7);
    },
    async expectDeathToEndWatchedRuns() {
      const watchdog = watchdogOf(tower.pid!)!;
      tower.kill('SIGKILL');
      await expect.poll(() => living([watchdog.pid])).toEqual([]);
      expect(living(pids).sort()).toEqual(pids.slice(4).sort());
    },
  };
}

describe.runIf(process.platform !== 'win32')('the watchdog', () => {
  test('outlives a Ctrl+C, as runs do, and ends the watched runs of a killed Tower', async () => {
    const tower = await startTower();
    const watchdog = watchdogOf(tower.pid)!;
    await tower.pressCtrlC();
    expect(living([...tower.pids, watchdog.pid])).toHaveLength(7);
    await tower.expectDeathToEndWatchedRuns();
  });

  test('is replaced when it dies, and told everything again', async () => {
    const tower = await startTower();
    const first = watchdogOf(tower.pid)!;
    process.kill(first.pid, 'SIGKILL');
    await expect.poll(() => watchdogOf(tower.pid)?.pid ?? first.pid).not.toBe(first.pid);
    await tower.pressCtrlC();
    await tower.expectDeathToEndWatchedRuns();
  });

  test.each([
    ['lets a run write its last words', 'echo last words; exit 0', 60_000, /last words/, { code: 0 }],
    ['kills a run that will not go', '', 50, /^pid \d+\n$/, { signal: 'SIGKILL' }],
  ])('%s', async (_, onSignal, graceMs, printed, end) => {
    const script = `trap "${onSignal}" TERM; echo pid $$; while :; do sleep 0.01; done`;
    const options = runOptions('sh', ['-c', script]);
    const run = await startProcess(options);
    const output = listen(run.stdout);
    await output.pids(1);
    expect(await endRun(options, graceMs)).toEqual({ gone: true });
    expect(await run.ended).toMatchObject(end);
    expect(await output.all).toMatch(printed);
  });

  test('finds its program from the source, and leaves nothing when closed', async () => {
    const watchdog = startWatchdog();
    const options = runOptions('sleep', ['300']);
    const run = await startProcess(options);
    watchdog.watch(options.runId, run.identity);
    const program = fileURLToPath(new URL('../../dist/watchdog.js', import.meta.url));
    expect(watchdogOf(process.pid)?.args).toContain(program);
    expect(existsSync(program)).toBe(true);
    await watchdog.close();
    await watchdog.close();
    expect(await run.ended).toMatchObject({ signal: 'SIGKILL' });
    expect(watchdogOf(process.pid)).toBeUndefined();
  });
});
