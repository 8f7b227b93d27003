import { createWriteStream, rmSync } from 'node:fs';
import { rename, rm, stat, writeFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { readHeader, verify } from '../../backup/file.ts';
import { LayoverError, messageOf } from '../../errors.ts';
import type { GlobalOptions } from '../action.ts';
import { type Connection, withTower } from '../connection/connect.ts';
import { printResult } from '../output.ts';
import { contentsInWords } from '../views/backup.ts';

async function refuseToOverwrite(file: string): Promise<void> {
  const found = await stat(file).catch(() => undefined);
  const isReplaceable = found?.isFile() && (found.size === 0 || (await readHeader(file).catch(() => false)));
  if (found && !isReplaceable)
    throw new LayoverError('conflict', `${file} exists, and is not a backup. Name another file.`);
}

async function download({ api, url, token }: Connection, draft: string): Promise<void> {
  // Finds a wrong address or token in the words that every command uses.
  await api.tower.info.query();
  const headers: Record<string, string> = token ? { authorization: `Bearer ${token}` } : {};
  const response = await fetch(`${url}/backup`, { method: 'POST', headers });
  if (!response.ok || !response.body) {
    const { error } = (await response.json().catch(() => ({}))) as { error?: string };
    throw new LayoverError(
      response.status === 403 ? 'forbidden' : 'unavailable',
      error ?? `${url}/backup answered ${response.status}. Give --url the Tower's own address.`,
    );
  }
  await pipeline(response.body, createWriteStream(draft, { flush: true })).catch((cause) => {
    const message = `The backup broke off (${messageOf(cause)}). Check this disk and the Tower's log, and take it again.`;
    throw new LayoverError('unavailable', message, { cause });
  });
}

export async function run(options: GlobalOptions, given: string): Promise<void> {
  const file = resolve(given);
  const draft = `${file}.${process.pid}.part`;
  await refuseToOverwrite(file);
  // A signal skips `finally`, and a part can be as large and as private as the whole.
  for (const signal of ['SIGINT', 'SIGTERM']) {
    process.once(signal, () => {
      rmSync(draft, { force: true });
      process.kill(process.pid, signal);
    });
  }
  await writeFile(draft, '', { flag: 'wx', mode: 0o600 }).catch((cause) => {
    throw new LayoverError(
      'invalid',
      `${file} cannot be written (${cause.code}). Name a file in a folder that you may write to.`,
    );
  });
  try {
    await withTower(options, (connection) => download(connection, draft));
    const { takenAt, rows } = await verify(draft);
    const { size: bytes } = await stat(draft);
    await rename(draft, file);
    printResult(options, { file, bytes, takenAt, rows }, `Backed up ${contentsInWords(rows)} to ${file}.`);
  } finally {
    await rm(draft, { force: true });
  }
}
