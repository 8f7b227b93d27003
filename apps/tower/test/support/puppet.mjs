// An agent that does what the test tells it, over a socket: node puppet.mjs PORT AGENT
import { spawn, spawnSync } from 'node:child_process';
import { connect } from 'node:net';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';

const [port, agent] = process.argv.slice(2);
const payload = await text(process.stdin);
const socket = connect(Number(port), '127.0.0.1');
const say = (message) => socket.write(`${JSON.stringify(message)}\n`);
socket.on('close', () => process.exit(70)).on('error', () => {});

const commands = {
  print: (line) => new Promise((resolve) => process.stdout.write(`${line}\n`, resolve)),
  exit: (code) => process.exit(code),
  sh(script) {
    const { status, stdout, stderr } = spawnSync('sh', ['-c', script], { encoding: 'utf8' });
    return { status, output: (stdout + stderr).trim() };
  },
  ignoreSignals() {
    for (const signal of ['SIGTERM', 'SIGINT']) process.on(signal, () => {});
  },
  spawnDetached: () =>
    spawn('sh', ['-c', 'trap "" TERM INT; sleep 300'], { detached: true, stdio: 'ignore' }).pid,
};

say({ agent, payload, pid: process.pid, cwd: process.cwd(), env: process.env });
for await (const line of createInterface({ input: socket })) {
  const [command, argument] = JSON.parse(line);
  say({ result: await commands[command](argument) });
}
