// Loaded into a Tower with --import. Once armed, it kills the Tower at an exact step, by watching what
// the Tower does to the outside: its spawns, its children's exits, its signals and its statements.
import childProcess from 'node:child_process';
import { writeSync } from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { Socket } from 'node:net';
import { Worker } from 'node:worker_threads';

const kill = process.kill.bind(process);
const helpers = new Set();
let trap = JSON.parse(process.env.CHAOS_TRAP ?? 'null');
delete process.env.CHAOS_TRAP;
process.execArgv.length = 0;

function reach(step) {
  if (trap?.step !== step || trap.skip-- > 0) return;
  // With its watchdog gone too, its runs are left for the next start to find.
  if (trap.withWatchdog) for (const helper of helpers) helper.kill('SIGKILL');
  writeSync(2, 'TRAPPED\n');
  kill(process.pid, 'SIGKILL');
}

process.on('message', (message) => {
  trap = message;
  reach('any moment');
});
process.channel?.unref();

const { spawn } = childProcess;
childProcess.spawn = (command, args, options) => {
  const isRun = options?.env?.LAYOVER_RUN_ID !== undefined;
  if (isRun) reach('before a spawn');
  const child = spawn(command, args, options);
  if (isRun) {
    reach('after a spawn');
    child.prependOnceListener('exit', () => reach('after an exit'));
  } else helpers.add(child);
  return child;
};
syncBuiltinESMExports();

process.kill = (pid, signal) => {
  if (signal !== 0) reach('before a signal');
  return kill(pid, signal);
};

function watchStatements(prototype, method, replyEvent, textOf) {
  const original = prototype[method];
  prototype[method] = function (message, ...rest) {
    const text = trap && textOf(this, message);
    if (text) reach('before a statement');
    if (text && (text.includes('commit\0') || text.includes(`"commit"`))) {
      reach('before a commit');
      this.prependOnceListener(replyEvent, () => reach('after a commit'));
    }
    return original.call(this, message, ...rest);
  };
}

const databasePort = Number(process.env.DATABASE_URL && new URL(process.env.DATABASE_URL).port);
watchStatements(
  Socket.prototype,
  'write',
  'data',
  (socket, bytes) => socket.remotePort === databasePort && String(bytes),
);
watchStatements(Worker.prototype, 'postMessage', 'message', (_, request) => JSON.stringify(request));
