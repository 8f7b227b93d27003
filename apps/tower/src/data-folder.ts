import { createHash } from 'node:crypto';
import { chmodSync, existsSync, mkdirSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import envPaths from 'env-paths';
import { LayoverError, messageOf } from './errors.ts';

const stickyBit = 0o1000;

interface Location {
  /** The path of the factory's file, which need not exist. */
  config: string;
  /** From `--data-dir` or LAYOVER_DATA_DIR. */
  dataDir?: string;
}

/** Holds the data folder of every factory that names no other. */
export const defaultDataRoot = (): string => envPaths('layover', { suffix: '' }).data;

/** Where the data folder is. By default it is under the user's data directory, out of reach of `git clean`. */
export function dataFolderPath({ config, dataDir }: Location): string {
  if (dataDir) return resolve(dataDir);
  const given = dirname(resolve(config));
  const folder = existsSync(given) ? realpathSync.native(given) : given;
  const id = createHash('sha256')
    .update(join(folder, basename(config)))
    .digest('hex')
    .slice(0, 12);
  const label = basename(folder)
    .replace(/[^\w-]+/g, '_')
    .slice(0, 24);
  return join(defaultDataRoot(), `${label}-${id}`);
}

/** Gives the data folder, made if need be and closed to other users. */
export function ensureDataFolder(location: Location): string {
  const path = dataFolderPath(location);
  try {
    mkdirSync(path, { recursive: true, mode: 0o700 });
    // A folder that everyone shares, such as /tmp, is not ours to close.
    if (!(statSync(path).mode & stickyBit)) chmodSync(path, 0o700);
  } catch (cause) {
    const message = `The data folder ${path} cannot be used (${messageOf(cause)}). Name another with --data-dir.`;
    throw new LayoverError('unavailable', message, { cause });
  }
  return path;
}
