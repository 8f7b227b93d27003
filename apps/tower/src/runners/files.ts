import { existsSync } from 'node:fs';
import { mkdir, rm, symlink, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { Launch } from './types.ts';

/** The part of a run's folder where a CLI keeps its own records, which nothing masks. A confined run can write nowhere else in it. */
export const scratchFolder = 'scratch';

export async function writeRunFiles({ files, links = {} }: Launch, runDir: string): Promise<void> {
  const place = async (name: string) => {
    await mkdir(dirname(join(runDir, name)), { recursive: true, mode: 0o700 });
    return join(runDir, name);
  };
  for (const [name, text] of Object.entries(files)) await writeFile(await place(name), text, { mode: 0o600 });
  for (const [name, target] of Object.entries(links)) await symlink(target, await place(name));
}

/** Call it once the run's cost is on record: until then a reader may need what is there. */
export async function removeScratch(runDir: string): Promise<void> {
  const folder = join(runDir, scratchFolder);
  if (existsSync(folder)) await rm(folder, { recursive: true, force: true });
}
