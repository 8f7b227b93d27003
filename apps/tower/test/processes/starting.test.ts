import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test, vi } from 'vitest';
import { machineId, minimalEnvironment, startProcess } from '../../src/processes/index.ts';
import { system } from '../../src/processes/systems/current.ts';
import { runOptions, scratchFolder } from './support.ts';

const isPosix = process.platform !== 'win32';
const node = (script: string, overrides = {}, args: string[] = []) =>
  startProcess(runOptions(process.execPath, ['-e', script, '--', ...args], overrides));

test('a child gets its arguments and stdin intact, and only the environment given', async () => {
  vi.stubEnv('TOWER_SECRET', 'hidden');
  onTestFinished(() => void vi.unstubAllEnvs());
  const args = ['{"a":"b c"}', '%PATH% & $HOME', '', 'é\n\\'];
  const stdin = 'é'.repeat(500_000);
  const script = `stream.promises.pipeline(process.stdin, process.stderr, { end: false });
    console.log(JSON.stringify({ args: process.argv.slice(1), env: process.env }))`;
  const run = await node(script, { stdin, runId: 'run_starting' }, args);
  const [out, echoed] = await Promise.all([text(run.stdout), text(run.stderr)]);
  expect(JSON.parse(out)).toMatchObject({
    args,
    env: { ...minimalEnvironment(), LAYOVER_RUN_ID: 'run_starting' },
  });
  expect(out).not.toContain('TOWER_SECRET');
  expect(echoed === stdin).toBe(true);
  expect(await run.ended).toEqual({ code: 0, signal: null, gone: true });
});

test('a child that never reads 1 MiB of stdin ends like any other', async () => {
  const run = await node('process.exit(3)', { stdin: 'x'.repeat(1 << 20) });
  expect(await run.ended).toEqual({ code: 3, signal: null, gone: true });
});

test('output that is first read after the end is all there', async () => {
  const run = await node('process.stdout.write("x".repeat(20000)); console.error("last")');
  await run.ended;
  expect((await text(run.stdout)).length).toBe(20_000);
  expect(await text(run.stderr)).toBe('last\n');
});

test.runIf(isPosix)("a program is looked up on the child's PATH", async () => {
  const PATH = scratchFolder();
  writeFileSync(join(PATH, 'only-here'), '#!/bin/sh\necho found', { mode: 0o755 });
  expect(await text((await startProcess(runOptions('only-here', [], { env: { PATH } }))).stdout)).toBe(
    'found\n',
  );
  await expect(startProcess(runOptions('sh', [], { env: { PATH } }))).rejects.toThrow('was not found');
});

test.runIf(isPosix)('what cannot start is refused with the cause', async () => {
  const folder = scratchFolder();
  const plain = join(folder, 'plain');
  writeFileSync(plain, 'text');
  const cases = [
    [runOptions('no-such-program-anywhere', []), 'not_found', /"no-such-program-anywhere".*not found/],
    [runOptions(plain, []), 'forbidden', /not executable/],
    [runOptions('sh', [], { cwd: join(folder, 'missing') }), 'not_found', /working folder .*missing/],
    [runOptions('sh', [], { cwd: plain }), 'not_found', /working folder/],
    [runOptions('sh', ['x'.repeat(4 << 20)]), 'too_large', /too long/],
    [runOptions('sh', [], { env: { KEY: 'hidden\0' } }), 'invalid', /^(?!.*hidden).*NUL/],
  ] as const;
  for (const [options, code, message] of cases) {
    await expect(startProcess(options)).rejects.toMatchObject({
      name: 'LayoverError',
      code,
      message: expect.stringMatching(message),
    });
  }
});

test.runIf(process.platform === 'linux')('a clean exit as a rule needs no scan of the machine', async () => {
  const list = vi.spyOn(system, 'list');
  onTestFinished(() => list.mockRestore());
  for (let i = 0; i < 40; i++) await (await startProcess(runOptions('sh', ['-c', 'cat; true']))).ended;
  expect(list.mock.calls.length).toBeLessThan(30);
});

test("a machine's id is stable", async () => {
  expect(await machineId()).toMatch(/[0-9a-f]{8}-/i);
  expect(await machineId()).toBe(await machineId());
});
