import { closeSync, openSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { tryLock } from 'fs-native-extensions';

export class FolderLockedError extends Error {
  override name = 'FolderLockedError';

  constructor(dir: string) {
    super(`Another Layover process is using ${dir}. Stop it, or choose another folder with --data-dir.`);
  }
}

/**
 * Creates the folder if need be, and holds it until `release` or the end of this process.
 * The lock belongs to an open file, which children do not inherit; the file's presence means nothing.
 */
export async function lockFolder(dir: string): Promise<{ release(): void }> {
  await mkdir(dir, { recursive: true, mode: 0o700 });
  const fd = openSync(join(dir, 'lock'), 'a+', 0o600);
  let open = true;
  const release = () => {
    if (open) closeSync(fd);
    open = false;
  };
  try {
    if (!tryLock(fd)) throw new FolderLockedError(dir);
  } catch (error) {
    release();
    // Windows reports a held lock as an error.
    throw (error as NodeJS.ErrnoException).code === 'EBUSY' ? new FolderLockedError(dir) : error;
  }
  return { release };
}
