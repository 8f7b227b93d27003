import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect } from 'vitest';
import { probeBubblewrap } from '../../src/confinement/bubblewrap.ts';
import { startConfined } from '../../src/confinement/start.ts';
import { endRun } from '../../src/processes/index.ts';
import { scan } from '../../src/processes/scan.ts';
import { listen, runOptions, scratchFolder } from '../processes/support.ts';
import { confinedProject, onLinux } from './support.ts';

const sandbox = (await probeBubblewrap()) as string[];
const sh = (script: string, more = {}) => startConfined(sandbox, runOptions('/bin/sh', ['-c', script], more));

onLinux('exit codes and signals are reported as they were', async () => {
  const ends = await Promise.all(
    ['exit 0', 'exit 143', 'kill -TERM $$', 'kill -KILL 0'].map(async (script) => (await sh(script)).ended),
  );
  expect(ends).toEqual([
    { code: 0, signal: null, gone: true },
    { code: 143, signal: null, gone: true },
    { code: null, signal: 'SIGTERM', gone: true },
    { code: null, signal: 'SIGKILL', gone: true },
  ]);
});

onLinux('a command gets its input and exactly its environment, and not the usher’s sockets', async () => {
  const stdin = 'é'.repeat(500_000);
  expect(await text((await sh('cat', { stdin })).stdout)).toBe(stdin);
  const env = { NODE_OPTIONS: '--no-such-option' };
  const run = await startConfined(sandbox, runOptions('/usr/bin/env', [], { env, runId: 'run_env' }));
  expect(await text(run.stdout)).toBe('NODE_OPTIONS=--no-such-option\nLAYOVER_RUN_ID=run_env\n');
  expect(await text((await sh('ls /proc/$$/fd; true')).stdout)).not.toMatch(/^[3-6]$/m);
});

onLinux(
  'the gentle signal reaches the command, or its group, which may print after the first has gone',
  async () => {
    const worker = `trap 'sleep 0.4; echo cost; exit 3' INT TERM; echo pid $$; while :; do sleep 0.05; done`;
    for (const [script, stop, end] of [
      [worker, { signal: 'SIGINT', group: false }, { code: 3 }],
      [`(${worker}) & wait`, { signal: 'SIGTERM', group: true }, { signal: 'SIGTERM' }],
    ] as const) {
      const run = await sh(`setsid sleep 300 >/dev/null 2>&1 & ${script}`, { stop });
      const output = listen(run.stdout);
      await output.pids(1);
      run.stop();
      expect(await run.ended).toMatchObject({ ...end, gone: true });
      expect(await output.all).toContain('cost');
    }
  },
);

onLinux('a run is found and ended by its id alone, with a child that has shed every mark', async () => {
  const runId = `run_${crypto.randomUUID()}`;
  const run = await sh('(env -i setsid sleep 300 &); echo pid $$; sleep 300', { runId });
  await listen(run.stdout).pids(1);
  expect(await endRun({ runId })).toEqual({ gone: true });
  expect(await run.ended).toMatchObject({ gone: true });
});

onLinux('what cannot start is refused with its cause', async () => {
  const script = join(scratchFolder(), 'script');
  writeFileSync(script, '#!/no/such/interpreter\n', { mode: 0o755 });
  const start = (command: string, more = {}) => startConfined(sandbox, runOptions(command, [], more));
  await expect(start('no-such-program')).rejects.toThrow('Cannot start "no-such-program": the program');
  await expect(start(script)).rejects.toThrow('was not found');
  await expect(start('/etc/passwd')).rejects.toThrow('not executable');
  await expect(start('true', { env: { KEY: 'a\0b' } })).rejects.toThrow('NUL');
  await expect(start('true', { cwd: `${script}-gone` })).rejects.toThrow('working folder');
  const broken = [...sandbox, '--bind', `${script}-gone`, script];
  await expect(startConfined(broken, runOptions('true', []))).rejects.toThrow(
    /Cannot confine "true" \(bwrap: /,
  );
});

onLinux("the watchdog ends a killed Tower's run, and the next Tower replaces it", async () => {
  await using project = await confinedProject({ agents: { solo: 'entry = true' } });
  const tower = await project.serve();
  const { itineraryId } = await tower.api.itineraries.trigger.mutate({ name: 'solo', body: 'go' });
  const first = await project.next('solo');
  await first.ignoreSignals();
  await first.spawnDetached();
  tower.child.kill('SIGKILL');
  await expect.poll(async () => (await scan()).markedAs(first.id)).toEqual([]);

  await project.serve();
  await project.next('solo');
  expect((await project.json('show', itineraryId)).runs[0]).toMatchObject({
    status: 'interrupted',
    detail: expect.stringContaining('was seen to be gone'),
  });
});
