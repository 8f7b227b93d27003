import { cpSync, rmSync } from 'node:fs';
import { build } from 'esbuild';
import { buildClient } from './build-client.mjs';
import { bundleOptions } from './bundle-options.mjs';

rmSync('dist', { recursive: true, force: true });
await build({
  entryPoints: {
    layover: 'src/layover.ts',
    analyst: 'src/versions/analyst-main.ts',
    watchdog: 'src/processes/watchdog-main.ts',
    'stand-in': 'src/rehearsal/stand-in-main.ts',
    'pglite-create': '../../packages/db/src/embedded/pglite-create.js',
    'pglite-worker': '../../packages/db/src/embedded/pglite-worker.js',
  },
  outdir: 'dist',
  ...bundleOptions,
});
cpSync('src/confinement/usher.cjs', 'dist/usher.cjs');
cpSync('../../drizzle', 'dist/drizzle', { recursive: true });
await buildClient();
