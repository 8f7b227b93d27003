import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { bundleOptions } from '../../bundle-options.mjs';

/** A thread cannot load TypeScript, so a Tower that runs from source needs this one file built. */
export default async function setup() {
  await build({
    ...bundleOptions,
    absWorkingDir: fileURLToPath(new URL('../..', import.meta.url)),
    entryPoints: { analyst: 'src/versions/analyst-main.ts' },
    outdir: 'dist',
  });
}
