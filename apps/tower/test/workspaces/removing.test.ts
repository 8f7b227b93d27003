import { chmodSync, existsSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { remove } from '../../src/workspaces/files.ts';
import { createScratch, filesIn, write } from './support.ts';

const filesPerCall = vi.hoisted(() => [] as number[]);

vi.mock('node:fs/promises', async (original) => {
  const fs = await original<typeof import('node:fs/promises')>();
  async function rm(path: string, options: object) {
    filesPerCall.push((await fs.readdir(path, { recursive: true })).length);
    return fs.rm(path, options);
  }
  return { ...fs, rm };
});

test('a tree goes one folder at a time, read-only ones too, and links are not followed', async () => {
  await using scratch = createScratch();
  const tree = join(scratch.dir, 'tree');
  write(tree, Object.fromEntries(Array.from({ length: 100 }, (_, n) => [`${n % 10}/deep/${n}`, ''])));
  write(scratch.dir, { 'outside/kept.txt': 'kept' });
  symlinkSync(join(scratch.dir, 'outside'), join(tree, 'link'));
  chmodSync(join(tree, '3/deep'), 0o500);
  await remove(tree);
  expect(existsSync(tree)).toBe(false);
  expect(filesIn(scratch.dir)).toEqual({ 'outside/kept.txt': 'kept' });
  expect(Math.max(...filesPerCall)).toBe(10);
});
