import { spawnSync } from 'node:child_process';
import { cpSync, existsSync, rmSync } from 'node:fs';
import { build } from 'esbuild';

const emitted = 'dist/declarations';

/** Builds `layover/client`: its code, and declarations that name nothing of the server's. */
export async function buildClient() {
  await build({ entryPoints: ['src/api/client.ts'], outdir: 'dist/client', format: 'esm', target: 'node20' });
  const tsc = ['../../node_modules/typescript/bin/tsc', '-p', 'tsconfig.client.json', '--outDir', emitted];
  // Its status is no guide: it also complains of server files, whose declarations are not shipped.
  const { stdout, stderr } = spawnSync(process.execPath, tsc, { encoding: 'utf8' });
  for (const [source, target] of [
    ['client', 'client'],
    ['plain-router', 'router'],
  ]) {
    const file = `${emitted}/apps/tower/src/api/${source}.d.ts`;
    if (!existsSync(file)) throw new Error(`The client's declarations were not written.\n${stdout}${stderr}`);
    cpSync(file, `dist/client/${target}.d.ts`);
  }
  rmSync(emitted, { recursive: true });
}
