import { cpSync, rmSync } from 'node:fs';
import { build } from 'esbuild';
import { buildClient } from './build-client.mjs';

rmSync('dist', { recursive: true, force: true });
await build({
  entryPoints: {
    layover: 'src/layover.ts',
    watchdog: 'src/processes/watchdog-main.ts',
    'stand-in': 'src/rehearsal/stand-in-main.ts',
    'pglite-create': '../../packages/db/src/embedded/pglite-create.js',
    'pglite-worker': '../../packages/db/src/embedded/pglite-worker.js',
  },
  outdir: 'dist',
  bundle: true,
  // Commands import what they need on demand, so that `--help` does not load a server.
  splitting: true,
  format: 'esm',
  platform: 'node',
  target: 'node20',
  // These find files of their own beside their code.
  external: ['@electric-sql/pglite', '@node-rs/argon2', 'fs-native-extensions'],
  define: { 'import.meta.bundled': 'true' },
  banner: {
    js: "import { createRequire as createBundleRequire } from 'node:module'; const require = createBundleRequire(import.meta.url);",
  },
});
cpSync('../../drizzle', 'dist/drizzle', { recursive: true });
await buildClient();
