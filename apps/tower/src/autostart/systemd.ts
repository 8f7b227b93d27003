import { homedir } from 'node:os';
import { join } from 'node:path';
import type { Entry, Service } from './entry.ts';

const literal = (text: string): string => text.replaceAll('%', '%%');
const word = (text: string): string => `"${literal(text).replace(/["\\]/g, '\\$&')}"`;
/** Variables are expanded in a command's arguments, and nowhere else. */
const argument = (text: string): string => word(text).replaceAll('$', '$$$$');

export function systemdEntry({ name, program, args, folder, searchPath, stopSeconds }: Service): Entry {
  const text = `[Unit]
Description=Layover Tower (${name})
StartLimitIntervalSec=0

[Service]
ExecStart=${[word(program), ...args.map(argument)].join(' ')}
WorkingDirectory=${literal(folder)}/
Environment=${word(`PATH=${searchPath}`)}
Restart=on-failure
RestartSec=10
# SIGTERM goes to the Tower alone, which lets its runs finish.
KillMode=mixed
TimeoutStopSec=${stopSeconds}
# A run that is killed for its memory does not take the Tower with it.
OOMPolicy=continue

[Install]
WantedBy=default.target
`;
  const home = process.env.XDG_CONFIG_HOME || join(homedir(), '.config');
  return {
    file: join(home, 'systemd', 'user', `${name}.service`),
    text,
    encoding: 'utf8',
    enable: [
      'systemctl --user daemon-reload',
      `systemctl --user enable --now ${name}`,
      'loginctl enable-linger',
    ],
    disable: [`systemctl --user disable --now ${name}`],
  };
}
