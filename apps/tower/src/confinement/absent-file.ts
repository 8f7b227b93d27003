import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

// No mount can guard a file that is not there. So the Tower notes that runs could have made it.

const notePath = (dataDir: string) => join(dataDir, 'ran-without-file');

export function noteIfAbsent(dataDir: string, config: string): void {
  if (!existsSync(config) && !existsSync(notePath(dataDir)))
    writeFileSync(notePath(dataDir), '', { flush: true });
}

export const mayBeByRun = (dataDir: string): boolean => existsSync(notePath(dataDir));

/** A person has named the file, and so vouches for it. */
export const vouchForFile = (dataDir: string): void => rmSync(notePath(dataDir), { force: true });
