import { execFile, execFileSync, spawn, spawnSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import {
  appendFileSync,
  chownSync,
  existsSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { promisify } from 'node:util';

export interface TestPostgres extends AsyncDisposable {
  /** The superuser's address for the empty database `postgres`. */
  url: string;
  port: number;
  /** `immediate` is a crash, from which the next start recovers. */
  stop(mode?: 'fast' | 'immediate'): Promise<void>;
  /** Starts it again, on the same port. */
  start(): Promise<void>;
}

export const noPostgres =
  'No Postgres server is installed. Install one (apt install postgresql, or brew install postgresql) or put its initdb on PATH.';

/** The folder of an installed server's programs. */
export function findPostgres(): string | undefined {
  const versioned = ['/usr/lib/postgresql', '/opt/homebrew/opt', '/usr/local/opt'].flatMap((parent) =>
    (existsSync(parent) ? readdirSync(parent) : [])
      .filter((name) => /^(\d+|postgresql(@\d+)?)$/.test(name))
      .sort((a, b) => b.localeCompare(a, 'en', { numeric: true }))
      .map((name) => join(parent, name, 'bin')),
  );
  const program = [...(process.env.PATH ?? '').split(delimiter), ...versioned]
    .map((folder) => join(folder, process.platform === 'win32' ? 'postgres.exe' : 'postgres'))
    .find((path) => existsSync(path));
  return program && dirname(realpathSync(program));
}

/** Starts a new server on loopback. Disposing of it, or the exit of this process, removes it. */
export async function startPostgres(
  settings: Record<string, string> = {},
  parent = tmpdir(),
): Promise<TestPostgres> {
  const bin = findPostgres();
  if (!bin) throw new Error(noPostgres);
  const home = mkdtempSync(join(parent, 'layover-postgres-'));
  const data = join(home, 'data');
  const logFile = join(home, 'log');
  const owner = unprivilegedUser();
  if (owner) chownSync(home, owner.uid, owner.gid);
  const options = { ...owner, cwd: home, env: { ...process.env, LC_ALL: 'C', PGDATA: data } };
  const pgCtl = join(bin, 'pg_ctl');

  async function control(...args: string[]) {
    // With no pipes, because on Windows the server would inherit them and hold them open.
    const [status] = await once(spawn(pgCtl, args, { ...options, stdio: 'ignore' }), 'exit');
    if (status !== 0)
      throw new Error(`pg_ctl ${args[0]} failed:\n${readFileSync(logFile, 'utf8').slice(-2000)}`);
  }
  function remove() {
    process.off('exit', remove);
    spawnSync(pgCtl, ['stop', '-m', 'immediate'], options);
    rmSync(home, { recursive: true, force: true, maxRetries: 5 });
  }
  process.on('exit', remove);

  const password = randomBytes(12).toString('hex');
  writeFileSync(join(home, 'password'), password);
  const initdbArgs = [
    '-U',
    'postgres',
    '-A',
    'scram-sha-256',
    '--pwfile=password',
    '-E',
    'UTF8',
    '--no-sync',
  ];
  await promisify(execFile)(join(bin, 'initdb'), initdbArgs, options);

  const port = await freePort();
  const all = { port, listen_addresses: '127.0.0.1', unix_socket_directories: '', ...settings };
  const lines = Object.entries(all).map(([name, value]) => `${name} = '${value}'\n`);
  appendFileSync(join(data, 'postgresql.conf'), lines.join(''));
  const start = () => control('start', '-l', logFile);
  await start();
  return {
    url: `postgres://postgres:${password}@127.0.0.1:${port}/postgres`,
    port,
    start,
    stop: (mode = 'fast') => control('stop', '-m', mode),
    [Symbol.asyncDispose]: async () => remove(),
  };
}

/** Postgres refuses to run as root. */
function unprivilegedUser() {
  if (process.getuid?.() !== 0) return undefined;
  const id = (flag: string) => Number(execFileSync('id', [flag, 'nobody'], { encoding: 'utf8' }));
  return { uid: id('-u'), gid: id('-g') };
}

async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}
