import { appendFile, cp } from 'node:fs/promises';
import { join } from 'node:path';
import { type Definition, formatDuration } from '@layover/config';
import { LayoverError } from '../errors.ts';
import type { RunProcess } from '../processes/index.ts';
import { ignoreLine } from './capture.ts';
import { isDirect, isVacant } from './files.ts';
import { git } from './git.ts';
import { indexPath, type Note, readNote, type Site, writeNote } from './lay-out.ts';
import { entriesOf, gitOn } from './store.ts';

const setupTimeoutMs = 30 * 60_000;
const mostCopies = 1000;
const keptOutput = 64 * 1024;
const shownOutput = 1400;
const lockFile = /\t([\w.-]+\.lockb?|[\w.-]+-lock\.(json|yaml)|go\.sum|requirements[\w.-]*\.txt)$/;

export interface Preparation {
  workspace: Definition['workspace'];
  /** Starts `setup` as a process of the run, so that whatever ends the run ends it too. */
  start(command: string[]): Promise<RunProcess>;
  mask(text: string): string;
  signal: AbortSignal;
}

async function runSetup(command: string[], { start, mask, signal }: Preparation): Promise<void> {
  signal.throwIfAborted();
  const child = await start(command);
  let output = '';
  let timedOut = false;
  const reading = [child.stdout, child.stderr].map(async (stream) => {
    for await (const text of stream.setEncoding('utf8')) output = (output + text).slice(-keptOutput);
  });
  const timer = setTimeout(() => {
    timedOut = true;
    child.stop();
  }, setupTimeoutMs);
  signal.addEventListener('abort', child.stop);
  if (signal.aborted) child.stop();
  const [{ code, signal: killedBy }] = await Promise.all([child.ended, Promise.allSettled(reading)]);
  clearTimeout(timer);
  signal.removeEventListener('abort', child.stop);
  signal.throwIfAborted();
  if (code === 0 && !timedOut) return;
  const how = timedOut
    ? `ran past ${formatDuration(setupTimeoutMs)}`
    : `ended with ${killedBy ?? `exit code ${code}`}`;
  const tail = mask(output).trim().slice(-shownOutput).toWellFormed();
  throw new LayoverError(
    'invalid',
    `setup (${command.join(' ')}) ${how}. Fix the cause, and reply to this request.${tail && `\n\n${tail}`}`,
  );
}

/** Brings the files that `copy` names from the user's checkout, and keeps them out of every commit and diff. */
async function copyFiles(site: Site, patterns: string[]): Promise<string[]> {
  const { checkout, subfolder } = site.store.place;
  if (checkout === undefined || patterns.length === 0) return [];
  const specs = patterns.map((pattern) => join(subfolder, pattern));
  const list = ['ls-files', '-z', '--others', '--', ...specs];
  const paths = entriesOf(await gitOn(site.store, checkout, indexPath(site))(list));
  if (paths.length > mostCopies) {
    throw new LayoverError(
      'too_large',
      `copy names ${paths.length} files, and the limit is ${mostCopies}. Install dependencies with setup.`,
    );
  }
  // An earlier run or `setup` may have left links here, which must not lead the Tower to write elsewhere.
  for (const path of paths) {
    const to = join(site.folder, path);
    if (await isVacant(to)) await cp(join(checkout, path), to, { recursive: true, dereference: true });
  }
  const exclude = join(site.folder, '.git/info/exclude');
  if (await isDirect(exclude)) await appendFile(exclude, paths.map(ignoreLine).join(''));
  return paths;
}

/** A snapshot's folder serves many trees, and what was installed for one lock file is wrong for another. */
async function lockFilesOf({ store }: Site, { state }: Note): Promise<string[]> {
  const listing = await git(store.gitDir, ['ls-tree', '-z', `${state.files}:${store.place.subfolder}`]).catch(
    () => '',
  );
  return entriesOf(listing).filter((entry) => lockFile.test(entry));
}

/** Does `copy` and `setup`, unless the site has had them. */
export async function prepareSite(
  site: Site,
  kind: 'tree' | 'snapshot',
  preparation: Preparation,
): Promise<void> {
  const { setup, copy } = preparation.workspace;
  const note = setup || copy.length > 0 ? await readNote(site) : undefined;
  if (!note) return;
  const readyFor = JSON.stringify([setup, copy, kind === 'snapshot' ? await lockFilesOf(site, note) : []]);
  if (note.readyFor === readyFor) return;
  const extras = [...note.extras, ...(await copyFiles(site, copy))];
  await writeNote(site, { ...note, extras: [...new Set(extras)], readyFor: undefined });
  if (setup) await runSetup(setup, preparation);
  if (setup && kind === 'snapshot') {
    // What it installed has to outlast the next snapshot, whether or not git ignores it.
    const list = ['ls-files', '-z', '--others', '--directory', '--exclude-standard'];
    extras.push(...entriesOf(await gitOn(site.store, site.folder, indexPath(site))(list)));
  }
  await writeNote(site, { ...note, extras: [...new Set(extras)], readyFor });
}
