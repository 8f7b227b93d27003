// The process of a rehearsed run. It prints the lines that the director sends, and exits when told to.
import { connect } from 'node:net';
import { createInterface } from 'node:readline';

const socket = connect(Number(process.argv[2]), '127.0.0.1');
socket.write(`${process.env.LAYOVER_RUN_ID}\n`);
process.stdin.resume();
process.exitCode = 1;
for await (const line of createInterface({ input: socket })) {
  console.log(line);
  process.exitCode = (JSON.parse(line) as { exit?: number }).exit ?? 1;
}
