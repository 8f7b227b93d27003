import { spawn } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { bystander, listen, living, newRunId, runOptions, scratchFolder } from './support.ts';

const FAMILY = fileURLToPath(new URL('fixtures/family.mjs', import.meta.url));
const CURRENT = '../../src/processes/systems/current.ts';
const ways = { linux: ['procfs', 'ps'], darwin: ['ps'] }[process.platform] ?? [];

// On Linux the macOS logic runs too, against a ps whose flag for environments is spelt differently.
describe.each(ways)('finding processes by %s', (way) => {
  let processes;
  let system;
  beforeAll(async () => {
    vi.resetModules();
    if (way === 'ps' && process.platform === 'linux') {
      const { macos, listWithPs } = await import('../../src/processes/systems/macos.ts');
      vi.doMock(CURRENT, () => ({ system: { ...macos, list: () => listWithPs('e') }, machineId: null }));
    }
    processes = await import('../../src/processes/index.ts');
    ({ system } = await import(CURRENT));
  });

  async function start(command, args, pidCount, overrides = {}) {
    const options = runOptions(command, args, overrides);
    const run = await processes.startProcess(options);
    onTestFinished(() => run.kill());
    const output = listen(run.stdout);
    return { ...run, runId: options.runId, output, pids: await output.pids(pidCount) };
  }
  const family = (words, overrides = {}) =>
    start(
      process.execPath,
      [FAMILY, ...words],
      words.filter((w) => w.startsWith('child')).length + 1,
      overrides,
    );

  const leftovers = ['child', 'child+detached', 'child+unmarked', 'child+detached+deaf+pipes'];
  if (way === 'procfs') leftovers.push('child+detached+unmarked+pipes');
  test.each(leftovers)('a process that exits by itself takes its %s with it', async (child) => {
    const run = await family([child, 'exit'], { graceMs: 50 });
    expect(await run.ended).toEqual({ code: 0, signal: null, gone: true });
    expect(living(run.pids)).toEqual([]);
  });

  if (way === 'ps')
    test('a pipe held by a process that cannot be found is cut, and the end says so', async () => {
      const run = await family(['child+detached+unmarked+pipes', 'exit']);
      onTestFinished(() => void process.kill(run.pids[0], 'SIGKILL'));
      expect(await run.ended).toEqual({ code: 0, signal: null, gone: false });
      expect(await run.output.all).toContain(`pid ${run.identity.pid}`);
    });

  test('a stop kills what ignores it, and what is known only by its parent', async () => {
    const run = await family(['deaf', 'child+deaf', 'child+detached+unmarked+deaf'], { graceMs: 50 });
    run.stop();
    run.stop();
    expect(await run.ended).toEqual({ code: null, signal: 'SIGKILL', gone: true });
    expect(living(run.pids)).toEqual([]);
  });

  test('a silent child out of reach of the signal does not make a stop wait for the grace', async () => {
    const run = await family(['child+detached+unmarked']);
    run.stop();
    expect(await run.ended).toEqual({ code: null, signal: 'SIGTERM', gone: true });
    expect(living(run.pids)).toEqual([]);
  });

  test('a kill cuts the grace short', async () => {
    const run = await family(['child+deaf+pipes']);
    run.stop();
    await expect.poll(() => living([run.identity.pid])).toEqual([]);
    run.kill();
    expect(await run.ended).toMatchObject({ gone: true });
    expect(living(run.pids)).toEqual([]);
  });

  test('a binary that outlives its launcher is signalled once, and prints and saves its usage', async () => {
    const cwd = scratchFolder();
    const binary = `process.once('SIGTERM', () => setTimeout(() => {
      fs.writeSync(1, 'usage'); fs.closeSync(1); fs.closeSync(2);
      setTimeout(() => { fs.writeFileSync('usage', 'saved'); process.exit(); }, 200);
    }, 400)); fs.writeSync(1, 'pid ' + process.pid + '\\n'); setTimeout(() => {}, 300000)`;
    const run = await start('sh', ['-c', '"$0" -e "$1"; true', process.execPath, binary], 1, { cwd });
    run.stop();
    expect(await run.ended).toEqual({ code: null, signal: 'SIGTERM', gone: true });
    expect(await run.output.all).toContain('usage');
    expect(readFileSync(join(cwd, 'usage'), 'utf8')).toBe('saved');
  });

  test('a signal meant for the first process alone reaches no other', async () => {
    const script = `const child = child_process.spawn('sleep', ['300']);
      process.on('SIGINT', () => { child.on('exit', (_, signal) => { console.log(signal); process.exit(7); }).kill(); });
      console.log('pid ' + child.pid)`;
    const run = await start(process.execPath, ['-e', script], 1, {
      stop: { signal: 'SIGINT', group: false },
    });
    run.stop();
    expect(await run.ended).toEqual({ code: 7, signal: null, gone: true });
    expect(await run.output.all).toContain('SIGTERM');
  });

  test('runs stopped together share their scans, and spare a run that goes on', async () => {
    const deaf = () => start('sh', ['-c', 'trap "" TERM; sleep 300 & echo pid $!; wait'], 1, { graceMs: 0 });
    const [spared, ...runs] = await Promise.all(Array.from({ length: 101 }, deaf));
    const list = vi.spyOn(system, 'list');
    onTestFinished(() => list.mockRestore());
    for (const run of runs) run.stop();
    for (const run of runs) expect(await run.ended).toMatchObject({ gone: true });
    expect(list.mock.calls.length).toBeLessThan(runs.length);
    expect(living([spared, ...runs].flatMap((run) => run.pids))).toEqual(spared.pids);
  });

  if (way === 'procfs')
    test('a leftover is found though another run looked at it first', async () => {
      const run = await family(['child+detached']);
      await (await start('true', [], 0)).ended;
      process.kill(run.identity.pid, 'SIGKILL');
      await run.ended;
      expect(living(run.pids)).toEqual([]);
    });

  if (way === 'procfs')
    test('a daemon that forks as the run exits is always found', async () => {
      const script = '(setsid sh -c "exec sleep 300" >/dev/null 2>&1 & echo pid $!)';
      const pids = [];
      for (let i = 0; i < 50; i++) {
        const run = await start('sh', ['-c', script], 1);
        await run.ended;
        pids.push(...run.pids);
      }
      expect(living(pids)).toEqual([]);
    });

  test.each([true, false])(
    "a dead Tower's run is ended, and nothing else (pid stored: %s)",
    async (stored) => {
      const run = await family(['deaf', 'child+detached+deaf', 'child+detached+unmarked']);
      const others = [
        bystander([`LAYOVER_RUN_ID=${run.runId}`]),
        bystander([], { LAYOVER_RUN_ID: `${run.runId}2`, MY_LAYOVER_RUN_ID: run.runId }),
      ];
      const identity = stored ? run.identity : undefined;
      expect(await processes.endRun({ runId: run.runId, identity })).toEqual({ gone: true });
      expect(living([...run.pids, ...others]).sort()).toEqual(others.sort());
    },
  );

  test('a run that has shed its mark is ended by its identity', async () => {
    const run = await start('env', ['-i', '/bin/sh', '-c', 'echo pid $$; /bin/sleep 300'], 1);
    await processes.endRun({ runId: run.runId, identity: run.identity });
    expect(living(run.pids)).toEqual([]);
  });

  test('a process with the stored pid and another start time is left alone', async () => {
    const pid = bystander();
    const run = { runId: newRunId(), identity: { pid, startedAt: 'unknown' } };
    expect(await processes.endRun(run)).toEqual({ gone: true });
    expect(living([pid])).toEqual([pid]);
  });

  test("a marked command in somebody's shell does not take the shell with it", async () => {
    const runId = newRunId();
    const marked = `LAYOVER_RUN_ID=$ID sh -c 'echo pid $$; exec sleep 300' & read line`;
    const shell = spawn('sh', ['-c', marked], { detached: true, env: { PATH: process.env.PATH, ID: runId } });
    onTestFinished(() => void shell.stdin.end());
    const pids = await listen(shell.stdout).pids(1);
    await processes.endRun({ runId });
    expect(living([...pids, shell.pid!])).toEqual([shell.pid]);
  });
});
