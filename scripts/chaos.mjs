// Runs real Towers under seeded faults. Options: --short, --seed N, --embedded FAULTS, --server FAULTS.
import { cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build, root, run } from './setup.mjs';

if (process.platform !== 'linux') {
  console.error('The chaos run needs Linux: it watches processes through /proc, and mounts a disk to fill.');
  process.exit(1);
}
build('@layover/tower');

// A copy of the command, so that a build meanwhile changes nothing. Its libraries are still found from here.
const cache = join(root, 'node_modules', '.cache');
mkdirSync(cache, { recursive: true });
const bin = mkdtempSync(join(cache, 'chaos-'));
process.on('exit', () => rmSync(bin, { recursive: true }));
const suite = join(root, 'apps', 'tower', 'test', 'chaos');
cpSync(join(root, 'apps', 'tower', 'dist'), bin, { recursive: true });
for (const name of ['agent.mjs', 'trap.mjs']) cpSync(join(suite, name), join(bin, name));
writeFileSync(join(bin, 'package.json'), '{ "type": "module" }');

const { bundleOptions } = await import('../apps/tower/bundle-options.mjs');
const esbuild = await import('esbuild');
await esbuild.build({ ...bundleOptions, entryPoints: { chaos: join(suite, 'main.ts') }, outdir: bin });

const args = [join(bin, 'chaos.js'), ...process.argv.slice(2)];
// Its disks are mounted where no other process sees them.
if (process.getuid?.() === 0) run('unshare', ['--mount', process.execPath, ...args]);
else run(process.execPath, args);
