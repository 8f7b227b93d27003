import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { FolderLockedError, lockFolder } from '../src/lock.ts';
import { tempFolder } from './fixtures/folder.ts';

test('a folder has one holder at a time, also within a process', async () => {
  using folder = tempFolder();
  const dir = join(folder.path, 'not/yet/there');
  const first = await lockFolder(dir);
  await expect(lockFolder(dir)).rejects.toThrow(FolderLockedError);
  await expect(lockFolder(dir)).rejects.toThrow(FolderLockedError);
  first.release();
  const second = await lockFolder(dir);
  first.release();
  await expect(lockFolder(dir)).rejects.toThrow(FolderLockedError);
  second.release();
});

test('a child that outlives the holder does not keep the lock', async () => {
  using folder = tempFolder();
  const lock = await lockFolder(folder.path);
  const child = spawn(process.execPath, ['-e', 'console.log(); process.stdin.resume()']);
  onTestFinished(() => void child.kill());
  await once(child.stdout, 'data');
  lock.release();
  await expect(lockFolder(folder.path).then((again) => again.release())).resolves.toBeUndefined();
});
