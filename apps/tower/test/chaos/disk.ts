import { execFileSync } from 'node:child_process';
import { appendFileSync, rmSync, statfsSync } from 'node:fs';
import { join } from 'node:path';

const roomy = 'size=4g';

/** Makes `folder` a small file system of its own, which can be filled. It needs root, in a private mount namespace. */
export function mountDisk(folder: string) {
  const mount = (...args: string[]) => execFileSync('mount', [...args, folder]);
  const filler = join(folder, 'filler');
  mount('-t', 'tmpfs', '-o', roomy, 'tmpfs');
  return {
    fill() {
      const { blocks, bfree, bsize } = statfsSync(folder);
      mount('-o', `remount,size=${(blocks - bfree) * bsize + 32 * 2 ** 20}`);
      try {
        for (const block = Buffer.alloc(2 ** 20); ; ) appendFileSync(filler, block);
      } catch (error: any) {
        if (error.code !== 'ENOSPC') throw error;
      }
    },
    free() {
      rmSync(filler, { force: true });
      mount('-o', `remount,${roomy}`);
    },
    unmount: () => execFileSync('umount', ['--lazy', folder]),
  };
}
