// The first program inside a sandbox. Bubblewrap passes on no signal, and turns a death by signal and a
// missing program into exit codes. So this starts the command, signals it and reports on it, in JSON lines.
// It is CommonJS because that starts sooner.
const { spawn } = require('node:child_process');
const { closeSync, writeSync } = require('node:fs');
const { Socket } = require('node:net');

const line = 3;
const stdio = [4, 5, 6];
/** @type {number | undefined} */
let pid;

/** @param {import('./start.ts').Report} report */
const tell = (report) => writeSync(line, `${JSON.stringify(report)}\n`);

/** @param {import('./start.ts').Report} report */
function leave(report) {
  tell(report);
  process.exit(0);
}

/** @param {import('../processes/launch.ts').Launch} launch */
function start({ command, args, env, cwd }) {
  /** @param {any} error */
  const refuse = (error) => leave({ refused: error.code });
  try {
    // In a group of its own, a signal to the group spares the sandbox.
    const child = spawn(command, args, { env, cwd, stdio, detached: true });
    child.on('error', refuse).on('exit', (code, signal) => leave({ exit: { code, signal } }));
    pid = child.pid;
  } catch (error) {
    refuse(error);
  }
  for (const fd of stdio) closeSync(fd);
  if (pid) tell({ started: true });
}

let unread = '';
new Socket({ fd: line }).setEncoding('utf8').on('data', (text) => {
  const orders = (unread + text).split('\n');
  unread = orders.pop() ?? '';
  for (const order of orders.map((each) => JSON.parse(each))) {
    if (pid) process.kill(order.group ? -pid : pid, order.signal);
    else start(order);
  }
});
// If the Tower has gone, the watchdog ends the run. Until then this stays, as the parent that leads to it.
process.on('uncaughtException', () => {});
