import { existsSync, readdirSync } from 'node:fs';
import { delimiter, isAbsolute, join } from 'node:path';
import { execa } from 'execa';
import { readSmall } from '../processes/systems/procfs.ts';

const probeTimeoutMs = 30_000;

/** Why runs are not confined. `detail` is for a person, and names the fix. */
export interface Unconfined {
  cause: 'switched_off' | 'unsupported' | 'missing' | 'not_permitted';
  detail: string;
}

/** What root needs to go on using other users' files and to install packages. None of them can undo a mount. */
const rootKeeps = 'CHOWN DAC_OVERRIDE FOWNER FSETID KILL NET_BIND_SERVICE SETFCAP SETGID SETUID'.split(' ');
const harmlessDevice = /^(shm|dri|kvm|fuse|nvidia.*)$/;

/** Root owns the disks' devices and the kernel's settings, either of which would lead round every mount. */
const forRoot = (): string[] => [
  ...['--cap-drop', 'ALL', ...rootKeeps.flatMap((name) => ['--cap-add', `CAP_${name}`])],
  ...['--ro-bind-try', '/sys', '/sys', '--dev', '/dev'],
  ...readdirSync('/dev')
    .filter((name) => harmlessDevice.test(name))
    .flatMap((name) => ['--dev-bind-try', `/dev/${name}`, `/dev/${name}`]),
];

const switches = [
  [
    'kernel.apparmor_restrict_unprivileged_userns',
    '1',
    'Give bwrap an AppArmor profile that allows `userns`',
  ],
  ['kernel.unprivileged_userns_clone', '0', 'Set it to 1'],
  ['user.max_user_namespaces', '0', 'Raise it'],
] as const;

function remedy(): string {
  for (const [name, forbidding, fix] of switches) {
    if (readSmall(`/proc/sys/${name.replace('.', '/')}`)?.trim() === forbidding)
      return `The sysctl ${name} is ${forbidding}. ${fix}, and restart the Tower.`;
  }
  return 'It has to make namespaces and mount /proc, which a container or a hardened service may forbid. Allow that, and restart the Tower.';
}

/** Tries bubblewrap, and gives the start of every sandbox's command line: this machine, with processes of its own. */
export async function probeBubblewrap(): Promise<string[] | Unconfined> {
  if (process.platform !== 'linux')
    return { cause: 'unsupported', detail: 'Confinement needs Linux. Run the Tower there to have it.' };
  const program = (process.env.PATH ?? '')
    .split(delimiter)
    .map((folder) => join(folder, 'bwrap'))
    .find((path) => isAbsolute(path) && existsSync(path));
  if (!program) {
    const detail = 'bubblewrap (bwrap) is not on the PATH. Install it, and restart the Tower.';
    return { cause: 'missing', detail };
  }
  const settings = [
    ...['--dev-bind', '/', '/', '--unshare-pid', '--proc', '/proc'],
    ...(process.getuid?.() === 0 ? forRoot() : []),
  ];
  const { failed, stderr, exitCode, originalMessage } = await execa(
    program,
    [...settings, process.execPath, '--version'],
    { extendEnv: false, cwd: '/', reject: false, timeout: probeTimeoutMs },
  );
  if (!failed) return [program, ...settings];
  const said = stderr?.trim() || originalMessage || `exit code ${exitCode}`;
  return {
    cause: 'not_permitted',
    detail: `bubblewrap is installed but not permitted (${said}). ${remedy()}`,
  };
}
