import { type ChildProcess, spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import { setTimeout } from 'node:timers/promises';
import type { Tower } from '../context.ts';
import { type ConsolePlace, consoleServer } from './place.ts';

const restartMs = 1000;
const lookEveryMs = 50;

/** Its stdin closes when the Tower ends, however it ends. */
const endWithParent = "data:text/javascript,process.stdin.on('close',()=>process.exit()).resume()";

function launch({ url, log }: Tower, { host, port }: ConsolePlace): ChildProcess {
  const child = spawn(process.execPath, ['--import', endWithParent, consoleServer], {
    // None of the Tower's secrets.
    env: { TOWER_URL: url, HOSTNAME: host, PORT: String(port), NEXT_TELEMETRY_DISABLED: '1' },
    stdio: ['pipe', 'ignore', 'pipe'],
    // Out of reach of the terminal's Ctrl+C, so that people can watch the Tower drain.
    detached: true,
    windowsHide: true,
  });
  child.on('error', (err) => log.warn({ err }, 'The console could not be started'));
  createInterface({ input: child.stderr }).on('line', (line) => log.warn(`Console: ${line}`));
  return child;
}

const answers = (url: string): Promise<boolean> =>
  fetch(`${url}/login`, { method: 'HEAD', signal: AbortSignal.timeout(10_000) }).then(
    ({ ok }) => ok,
    () => false,
  );

/** Keeps the console running until the Tower closes. It resolves with whether the console came up. */
export async function startConsole(tower: Tower, place: ConsolePlace): Promise<boolean> {
  const { closing, log } = tower;
  if (closing.aborted) return false;
  const child = launch(tower, place);
  const end = () => child.kill('SIGKILL');
  closing.addEventListener('abort', end);
  let alive = true;
  const ended = new Promise((resolve) => child.on('close', resolve)).then(() => {
    alive = false;
    closing.removeEventListener('abort', end);
  });
  while (alive && !(await answers(place.url))) await setTimeout(lookEveryMs);
  if (!alive) {
    if (!closing.aborted) log.warn('The console did not start. The Tower goes on without it');
    return false;
  }
  void ended.then(async () => {
    if (closing.aborted) return;
    log.warn('The console ended, and is started again');
    await setTimeout(restartMs);
    await startConsole(tower, place);
  });
  return true;
}
