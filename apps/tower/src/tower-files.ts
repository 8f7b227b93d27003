import { readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { newId, newToken } from './ids.ts';

/** How a command that knows only the data folder finds the Tower that serves it. */
export interface Serving {
  url: string;
  pid: number;
}

const servingFile = 'tower.json';
const idFile = 'tower-id';
const tokenFile = 'token';

function write(dataDir: string, name: string, content: string): void {
  const path = join(dataDir, name);
  writeFileSync(`${path}.new`, `${content}\n`, { mode: 0o600, flush: true });
  renameSync(`${path}.new`, path);
}

function read(dataDir: string, name: string): string | undefined {
  try {
    return readFileSync(join(dataDir, name), 'utf8').trim() || undefined;
  } catch (error) {
    // Asking first whether it exists would race with a Tower that is starting or stopping.
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return undefined;
    throw error;
  }
}

function kept(dataDir: string, name: string, make: () => string): string {
  const value = read(dataDir, name);
  if (value) return value;
  const made = make();
  write(dataDir, name, made);
  return made;
}

/** The caller holds the data folder's lock. */
export const ensureIdentity = (dataDir: string) => ({
  id: kept(dataDir, idFile, () => newId('twr')),
  localToken: kept(dataDir, tokenFile, () => newToken('lvl')),
});

/** Undefined if no Tower has ever used the folder. */
export const towerIdOf = (dataDir: string): string | undefined => read(dataDir, idFile);

export const groundStopFile = (dataDir: string): string => join(dataDir, 'GROUND_STOP');

export const markServing = (dataDir: string, url: string): void =>
  write(dataDir, servingFile, JSON.stringify({ url, pid: process.pid } satisfies Serving));

export const clearServing = (dataDir: string): void => rmSync(join(dataDir, servingFile), { force: true });

/** The Tower that last served this folder. After a crash it may be gone. */
export function findServing(dataDir: string): (Serving & { token: string }) | undefined {
  const serving = read(dataDir, servingFile);
  const token = read(dataDir, tokenFile);
  try {
    return serving && token ? { ...(JSON.parse(serving) as Serving), token } : undefined;
  } catch {
    // The next Tower writes a damaged file anew.
    return undefined;
  }
}
