/** @type {import('esbuild').BuildOptions} */
export const bundleOptions = {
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
};
