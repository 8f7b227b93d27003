import { chmod, lstat, readdir, readFile, realpath, rename, rm, writeFile } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';

/** What is at a path, if anything. A symbolic link is not followed. */
export const statOf = (path: string | Buffer) => lstat(path).catch(() => undefined);

/** The text of an ordinary file. Anything else, such as a pipe that would never answer, has none. */
export async function textOf(path: string): Promise<string> {
  return (await statOf(path))?.isFile() ? readFile(path, 'utf8') : '';
}

export async function readJson<T>(path: string): Promise<T | undefined> {
  const text = await textOf(path);
  return text ? (JSON.parse(text) as T) : undefined;
}

export async function writeWhole(path: string, text: string): Promise<void> {
  await writeFile(`${path}.new`, text, { flush: true });
  await rename(`${path}.new`, path);
}

export const namesIn = (folder: string): Promise<string[]> => readdir(folder).catch(() => []);

/** Whether a path exists and is what it says, with no symbolic link on the way to lead somewhere else. */
export const isDirect = async (path: string): Promise<boolean> =>
  (await realpath(path).catch(() => undefined)) === resolve(path);

/** Whether nothing is at a path, and what is written there would pass through no symbolic link. */
export async function isVacant(path: string): Promise<boolean> {
  if (await statOf(path)) return false;
  return (await isDirect(dirname(path))) || isVacant(dirname(path));
}

/**
 * Goes one folder at a time, since `rm` alone queues every file at once and the Tower's other file
 * operations wait behind them. It also removes folders that were made read-only, as Go's module cache is.
 */
export async function remove(path: string): Promise<void> {
  const stat = await statOf(path);
  if (stat?.isDirectory()) {
    // One that belongs to someone else may be removable all the same.
    if ((stat.mode & 0o700) !== 0o700) await chmod(path, 0o700).catch(() => {});
    for (const entry of await readdir(path, { withFileTypes: true }).catch(() => []))
      if (entry.isDirectory()) await remove(join(path, entry.name));
  }
  await rm(path, { recursive: true, force: true, maxRetries: 2 });
}

const queues = new Map<string, Promise<unknown>>();

/** Work on one path takes turns. Paths lie in a data folder, which only one Tower has. */
export function inTurn<T>(path: string, work: () => Promise<T>): Promise<T> {
  const result = (queues.get(path) ?? Promise.resolve()).then(work);
  const done = result
    .catch(() => {})
    .then(() => {
      if (queues.get(path) === done) queues.delete(path);
    });
  queues.set(path, done);
  return result;
}
