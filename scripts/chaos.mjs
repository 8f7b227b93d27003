// Runs real Towers under seeded faults. Options: --short, --seed N, --embedded FAULTS, --server FAULTS.
import { run } from './setup.mjs';
import { stageSuite } from './stage.mjs';

if (process.platform !== 'linux') {
  console.error('The chaos run needs Linux: it watches processes through /proc, and mounts a disk to fill.');
  process.exit(1);
}

const args = [await stageSuite('chaos', ['agent.mjs', 'trap.mjs']), ...process.argv.slice(2)];
// Its disks are mounted where no other process sees them.
if (process.getuid?.() === 0) run('unshare', ['--mount', process.execPath, ...args]);
else run(process.execPath, args);
