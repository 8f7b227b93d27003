import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { execa } from 'execa';

export const checkout = fileURLToPath(new URL('../../../..', import.meta.url));

/** A folder of files in which the built command runs, with a home and a temporary folder of its own. */
export function sandbox(files: Record<string, string> = {}) {
  const dir = realpathSync(mkdtempSync(join(tmpdir(), 'layover é ')));
  const [home, tmp] = [join(dir, 'home'), join(dir, 'tmp')];
  for (const folder of [home, tmp]) mkdirSync(folder);
  for (const [name, text] of Object.entries(files)) writeFileSync(join(dir, name), text);
  const env = { PATH: process.env.PATH, HOME: home, TMPDIR: tmp, TEMP: tmp };
  const node = (args: string[], more = {}) =>
    execa(process.execPath, args, { cwd: dir, env: { ...env, ...more }, extendEnv: false, reject: false });
  return {
    dir,
    home,
    tmp,
    node,
    layover: (args: string[], more = {}) =>
      node([join(checkout, 'apps/tower/dist/layover.js'), ...args], more),
    [Symbol.dispose]: () => rmSync(dir, { recursive: true, force: true }),
  };
}
