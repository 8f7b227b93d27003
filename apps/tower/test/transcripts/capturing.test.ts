import { isUtf8 } from 'node:buffer';
import { existsSync, readFileSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { PassThrough, Readable } from 'node:stream';
import { setImmediate } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { captureOutput } from '../../src/transcripts/capture.ts';
import { createMasker } from '../../src/transcripts/mask.ts';
import { scratchFolder } from '../processes/support.ts';

function capture(overrides: any = {}) {
  const streams = { stdout: new PassThrough(), stderr: new PassThrough() };
  const path = overrides.path ?? join(scratchFolder(), 'runs', 'run.log');
  const lines = { stdout: [] as string[], stderr: [] as string[] };
  const done = captureOutput({
    ...streams,
    path,
    masker: createMasker(overrides.secrets ?? ['sk-secret-123']),
    onLine: (line, stream) => lines[stream].push(line),
    onActivity() {},
    ...overrides,
  });
  return {
    path,
    lines,
    file: () => (existsSync(path) ? readFileSync(path, 'utf8') : ''),
    async print(stream: keyof typeof streams, chunk: string | Buffer) {
      streams[stream].write(chunk);
      await setImmediate();
    },
    end() {
      for (const stream of Object.values(streams)) stream.end();
      return done;
    },
  };
}

function freezeTimers() {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  onTestFinished(() => void vi.useRealTimers());
}

test('a silent run leaves no file and no folder', async () => {
  const run = capture();
  expect(await run.end()).toEqual({ bytes: 0, dropped: 0 });
  expect(existsSync(dirname(run.path))).toBe(false);
});

test('the file is private, masked and valid UTF-8, with the streams merged at line ends', async () => {
  freezeTimers();
  const [onWritten, onActivity] = [vi.fn(), vi.fn()];
  const run = capture({ onWritten, onActivity });
  await run.print('stdout', 'key sk-sec');
  await run.print('stderr', 'warning\r\n');
  await run.print('stdout', Buffer.from('ret-123 \0\xff\xc3', 'latin1'));
  await run.print('stdout', Buffer.from('\xa9\n\nlast', 'latin1'));
  const { bytes } = await run.end();
  expect(readFileSync(run.path)).toEqual(Buffer.from('warning\r\nkey [masked] \ufffd\ufffdé\n\nlast'));
  expect(run.lines).toEqual({ stdout: ['key [masked] \ufffd\ufffdé', '', 'last'], stderr: ['warning'] });
  expect(statSync(run.path).size).toBe(bytes);
  expect(onWritten).toHaveBeenLastCalledWith(bytes);
  expect(onActivity).toHaveBeenCalled();
  if (process.platform !== 'win32') expect(statSync(run.path).mode & 0o777).toBe(0o600);
});

test('an unfinished line becomes visible while the run goes on', async () => {
  const run = capture();
  await run.print('stdout', 'Thinking…');
  await expect.poll(run.file).toBe('Thinking…');
  await run.end();
});

test('a visible unfinished line is broken only when the other stream has waited too', async () => {
  freezeTimers();
  const run = capture();
  await run.print('stdout', 'one');
  vi.runAllTimers();
  await run.print('stderr', 'waits\n');
  await run.print('stdout', ' line\ntwo');
  vi.runAllTimers();
  await run.print('stderr', 'cuts in\n');
  vi.runAllTimers();
  await run.print('stdout', ' parts\n');
  await run.end();
  expect(run.file()).toBe('one line\nwaits\ntwo\ncuts in\n parts\n');
  expect(run.lines.stdout).toEqual(['one line', 'two parts']);
});

test('an overlong line is stored but not handed on, and the lines after it are', async () => {
  const long = 'é'.repeat(1_500_000);
  const run = capture({ limits: { lineBytes: 2_000_000 } });
  await run.print('stdout', `before\n${long}\nafter\n`);
  await run.end();
  expect(run.lines.stdout).toEqual(['before', 'after']);
  expect(run.file() === `before\n${long}\nafter\n`).toBe(true);
});

test('past the cap the middle is dropped at line ends, and every line is still read', async () => {
  const run = capture({ limits: { headBytes: 20, tailBytes: 20 } });
  for (let i = 0; i < 100; i++) await run.print('stdout', `line ${i}\n`);
  expect(await run.end()).toMatchObject({ dropped: 760 });
  expect(run.file()).toBe(
    'line 0\nline 1\n[layover: 760 bytes of output were dropped here]\nline 98\nline 99\n',
  );
  expect(run.lines.stdout).toHaveLength(100);
});

test('whatever the cap, the file is a valid head and tail of the output, and the rest is counted', async () => {
  const folder = scratchFolder();
  let count = 0;
  const chunks = fc.array(fc.string({ unit: fc.constantFrom('a', 'é', '😀', '\n'), minLength: 1 }));
  const property = fc.asyncProperty(chunks, fc.nat(40), fc.nat(40), async (chunks, headBytes, tailBytes) => {
    const run = capture({ path: join(folder, `${count++}`), limits: { headBytes, tailBytes } });
    for (const chunk of chunks) await run.print('stdout', chunk);
    const { dropped } = await run.end();
    const all = chunks.join('');
    if (dropped === 0) return void expect(run.file()).toBe(all);
    expect(isUtf8(readFileSync(run.path))).toBe(true);
    const [head, tail] = run.file().split(`[layover: ${dropped} bytes of output were dropped here]\n`);
    const kept = Buffer.from(all).subarray(0, Buffer.byteLength(all) - dropped - Buffer.byteLength(tail));
    expect([`${kept}`, `${kept}\n`]).toContain(head);
    expect(all.endsWith(tail)).toBe(true);
    expect(kept.length <= headBytes && Buffer.byteLength(tail) <= tailBytes).toBe(true);
  });
  await fc.assert(property, { seed: 1, numRuns: 200 });
});

test.runIf(process.platform === 'linux')('a full disk is reported, and reading goes on', async () => {
  const run = capture({ path: '/dev/full' });
  for (let i = 0; i < 50; i++) await run.print('stdout', 'line\n');
  expect(await run.end()).toEqual({ bytes: 0, dropped: 250, error: expect.stringContaining('ENOSPC') });
  expect(run.lines.stdout).toHaveLength(50);
});

test('a stream that fails and a callback that throws lose no output', async () => {
  async function* failing() {
    yield Buffer.from('one\ntwo');
    await setImmediate();
    throw new Error('reset');
  }
  const onLine = vi.fn(() => {
    throw new Error('bad reader');
  });
  const run = capture({ stdout: Readable.from(failing()), onLine });
  expect((await run.end()).error).toContain('bad reader');
  expect(onLine).toHaveBeenCalledTimes(2);
  expect(run.file()).toBe('one\ntwo');
});
