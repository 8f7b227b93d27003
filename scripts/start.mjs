// Serves the keyless example, runs it once, and goes on serving. Its arguments go to `layover serve`.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { build, root } from './setup.mjs';

const config = 'examples/keyless/layover.toml';
const usualPort = 7878;
const warningLevel = 40;
const parent = process.ppid;

/**
 * @param {string[]} args
 * @param {'pipe' | 'inherit'} output
 */
const layover = (args, output) =>
  spawn(process.execPath, [join(root, 'apps/tower/dist/layover.js'), '-c', config, ...args], {
    cwd: root,
    stdio: ['ignore', output, output],
    env: { ...process.env, LAYOVER_URL: undefined, LAYOVER_LOG_LEVEL: 'info' },
  });

/** @param {number} port */
async function isFree(port) {
  const probe = createServer().listen(port, '127.0.0.1');
  try {
    await once(probe, 'listening');
  } catch {
    return false;
  }
  await once(probe.close(), 'close');
  return true;
}

/**
 * Shows a line of the Tower's output, unless it is routine news of the work, which the progress tells better.
 * @param {string} line
 * @returns {boolean} Whether the line says that the Tower is ready.
 */
function relay(line) {
  const { msg, level, itinerary, run, err, ...fields } = line.startsWith('{')
    ? JSON.parse(line)
    : { msg: line };
  const links = Object.values(fields).filter((value) => /^https?:\/\//.test(String(value)));
  if (level >= warningLevel || !(itinerary || run))
    console.log([msg, err?.message, ...links].filter(Boolean).join(': '));
  return msg === 'The Tower is ready';
}

/** @param {import('node:stream').Readable | null} input */
const linesOf = (input) => createInterface({ input: /** @type {import('node:stream').Readable} */ (input) });

const commandsToTry = `
The Tower goes on serving until Ctrl+C. In another terminal, in this folder, try:

  npx --no-install layover list -c ${config}
  npx --no-install layover trigger fix "Once more" --wait -c ${config}
  npx --no-install layover rehearse build -c examples/reference/layover.toml --scenario examples/reference/rework.toml
  npx --no-install layover --help
`;

build();
console.log('\nStarting a Tower on examples/keyless. Its agents are scripted and cost nothing.');
// The console takes the next port. With port 0, both take any that is free.
const address = `127.0.0.1:${(await isFree(usualPort)) && (await isFree(usualPort + 1)) ? usualPort : 0}`;
const tower = layover(['serve', '--addr', address, ...process.argv.slice(2)], 'pipe');
/** @type {ReturnType<typeof layover> | undefined} */
let trigger;
let stopping = false;
/** The example's progress soon scrolls the console's link away, so it is given again at the end. */
let invitation = '';

function stop() {
  stopping = true;
  trigger?.kill();
  // On Windows the console has told the Tower already, and this would kill it outright.
  if (process.platform !== 'win32') tower.kill();
}

for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, stop);
// A signal sent to npm alone ends the shell that it started this in, and never arrives here.
setInterval(() => process.ppid !== parent && !stopping && stop(), 250).unref();

linesOf(tower.stderr).on('line', (line) => {
  console.error(line);
  const [, link] = /^(?:The console is at )?(https?:\S+)$/.exec(line) ?? [];
  if (link) invitation = `\nSee this work in the web console: ${link}\n`;
});
linesOf(tower.stdout).on('line', (line) => {
  if (!relay(line) || stopping) return;
  console.log();
  trigger = layover(['trigger', 'fix', 'isLeapYear says that 1900 was a leap year', '--wait'], 'inherit');
  trigger.on('exit', () => stopping || console.log(invitation + commandsToTry));
});

const [code] = await once(tower, 'close');
process.exitCode = code ?? (stopping ? 0 : 1);
stopping = true;
trigger?.kill();
