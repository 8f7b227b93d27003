// Runs the benchmark. `npm run bench -- --help` lists its parts and options.
import { join } from 'node:path';
import { build, install, root, run } from './setup.mjs';

if (process.platform !== 'linux') {
  console.error('The benchmark needs Linux: it reads memory and CPU time from /proc.');
  process.exit(1);
}
build('@layover/tower');
const peers = join(root, 'bench', 'peers');
install(peers);
// Checked here, because only the benchmark installs their types.
run(join(root, 'node_modules', '.bin', 'tsc'), ['--project', peers]);
const esbuild = await import('esbuild');
await esbuild.build({
  entryPoints: ['floor', 'graphile', 'dbos'].map((name) => join(peers, `${name}.ts`)),
  outdir: join(peers, 'dist'),
  bundle: true,
  packages: 'external',
  format: 'esm',
  platform: 'node',
});
run(process.execPath, ['--import', 'tsx', join(root, 'bench', 'main.ts'), ...process.argv.slice(2)]);
