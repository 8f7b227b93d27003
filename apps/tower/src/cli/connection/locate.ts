import { existsSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { FolderLockedError, lockFolder } from '@layover/db/lock';
import { dataFolderPath } from '../../data-folder.ts';
import { LayoverError } from '../../errors.ts';
import { findServing } from '../../tower-files.ts';
import type { GlobalOptions } from '../action.ts';
import { storedToken } from './stored-login.ts';

const lockWaitMs = 30_000;

export interface Address {
  url: string;
  token?: string;
}

export async function isLocked(dataDir: string): Promise<boolean> {
  if (!existsSync(dataDir)) return false;
  try {
    (await lockFolder(dataDir)).release();
    return false;
  } catch (error) {
    if (error instanceof FolderLockedError) return true;
    throw error;
  }
}

/**
 * The Tower that serves a folder. Only a held lock shows that tower.json is true: after a crash its port may
 * be a stranger's. A lock without that file is a Tower starting or a command visiting, and is waited for.
 */
async function towerServing(dataDir: string, waitMs = lockWaitMs) {
  const deadline = performance.now() + waitMs;
  while (await isLocked(dataDir)) {
    const serving = findServing(dataDir);
    if (serving) return serving;
    if (performance.now() > deadline) {
      throw new LayoverError('unavailable', new FolderLockedError(dataDir).message);
    }
    await setTimeout(50);
  }
  return undefined;
}

/** Gives the folder's Tower or, if it has none, what `open` makes. `open` takes the folder's lock. */
export async function joinOrOpen<T>(dataDir: string, open: () => Promise<T>) {
  for (;;) {
    const serving = await towerServing(dataDir);
    if (serving) return { serving };
    try {
      return { opened: await open() };
    } catch (error) {
      if (!(error instanceof FolderLockedError)) throw error;
    }
  }
}

function parseUrl(text: string): string {
  const url = URL.parse(text);
  if (url && /^https?:$/.test(url.protocol) && !url.username && !url.password) {
    return `${url.origin}${url.pathname}`.replace(/\/+$/, '');
  }
  throw new LayoverError(
    'invalid',
    "That is not a Tower's address. Write --url as in http://127.0.0.1:7878.",
  );
}

/** Whether `--url` names the data folder's own Tower. */
export async function ownTowerAt(url: string, dataDir: string) {
  const serving = findServing(dataDir);
  return serving?.url === parseUrl(url) && (await isLocked(dataDir)) ? serving : undefined;
}

export function checkToken(token: string, source: string): string {
  if (/^[!-~]+$/.test(token)) return token;
  throw new LayoverError('unauthorized', `${source} holds characters that no token has. Copy it again.`);
}

/** The Tower that the options name, or undefined if they name a data folder that none serves. */
export async function locateTower(options: GlobalOptions, waitMs?: number): Promise<Address | undefined> {
  const dataDir = dataFolderPath(options);
  if (!options.url) return towerServing(dataDir, waitMs);
  const url = parseUrl(options.url);
  const token =
    process.env.LAYOVER_API_TOKEN?.trim() || storedToken(url) || (await ownTowerAt(url, dataDir))?.token;
  return { url, token: token && checkToken(token, 'LAYOVER_API_TOKEN') };
}
