// Runs the presets against the real agent CLIs, where they can reach nothing but a mock on loopback.
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { build, install, root, run } from './setup.mjs';

const suite = join(root, 'apps', 'tower', 'test', 'real-clis');
const path = '/usr/sbin:/usr/bin:/sbin:/bin';

/**
 * The arguments of `unshare` that run a command in a network namespace with loopback alone.
 * @param {string[]} command
 */
function isolated(command) {
  const enter = ['--net', 'sh', '-c', 'ip link set lo up && exec "$@"', 'sh'];
  const [user, group] = [process.getuid?.(), process.getgid?.()];
  if (user === 0) return [...enter, ...command];
  // Only root can raise the interface. The CLIs get the real id back, because they name shared folders after it.
  return ['--map-root-user', ...enter, 'unshare', `--map-user=${user}`, `--map-group=${group}`, ...command];
}

const probe = spawnSync('unshare', isolated(['true']), { env: { PATH: path }, encoding: 'utf8' });
if (probe.status !== 0) {
  console.error(
    `The real CLIs were NOT tested, because no network namespace could be made: ${probe.error?.message ?? probe.stderr.trim()}\n` +
      'This needs Linux with unshare (util-linux) and ip (iproute2), and either root or unprivileged user namespaces.',
  );
  process.exit(1);
}

build('@layover/tower');
install(suite);
const vitest = join(root, 'node_modules', 'vitest', 'vitest.mjs');
run('unshare', isolated([process.execPath, vitest, 'run', '--root', suite, ...process.argv.slice(2)]), {
  env: {
    PATH: path,
    CI: process.env.CI,
    NO_COLOR: process.env.NO_COLOR,
    LAYOVER_TEST_COUNTS: process.env.LAYOVER_TEST_COUNTS,
  },
});
