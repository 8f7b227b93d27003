import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { git } from '../../src/workspaces/git.ts';
import { commitOf, headOf, isAncestor } from '../../src/workspaces/refs.ts';
import { createScratch } from './support.ts';

test('output that goes to a file, as a pack does, is not kept in memory and has no limit', async () => {
  await using scratch = createScratch();
  const text = 'x'.repeat(500_000);
  const gitDir = join(scratch.repository('app', { big: text }), '.git');
  const outputFile = join(scratch.dir, 'output');
  expect(await git(gitDir, ['show', 'HEAD:big'], { outputFile, maxBytes: 10 })).toBe('');
  expect(readFileSync(outputFile, 'utf8')).toBe(text);
});

test.skipIf(process.platform === 'win32')(
  'a git that is killed is not taken for an empty repository',
  async () => {
    await using scratch = createScratch();
    const gitDir = join(scratch.repository('app'), '.git');
    expect(await commitOf(gitDir, 'HEAD')).toBeNull();
    expect(await headOf(gitDir)).toEqual({ head: null, branch: 'main' });

    writeFileSync(join(scratch.dir, 'git'), '#!/bin/sh\nkill -KILL $$\n', { mode: 0o755 });
    vi.stubEnv('PATH', scratch.dir);
    onTestFinished(() => void vi.unstubAllEnvs());
    for (const ask of [
      () => commitOf(gitDir, 'HEAD'),
      () => headOf(gitDir),
      () => isAncestor(gitDir, 'a', 'b'),
    ])
      await expect(ask()).rejects.toThrow('SIGKILL');
  },
);
