import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';

/** What the benchmark passes to a peer, as JSON in its one argument. */
export const settings = JSON.parse(process.argv[2] as string) as {
  databaseUrl: string;
  slots: number;
  command: [string, ...string[]];
  /** Whether a step sends the next one. Otherwise the worker enqueues it once the process has exited. */
  sends: boolean;
};

let url = '';

/** Runs a step's process. Returns the next step's body where enqueueing that is left to the worker. */
export async function runStep(body: string): Promise<string | null> {
  const [command, ...args] = settings.command;
  const env = { PATH: process.env.PATH, LAYOVER_MCP_URL: settings.sends ? `${url}/mcp` : '' };
  const child = spawn(command, args, { env });
  child.stdin.end(body);
  child.stdout.resume();
  child.stderr.resume();
  await once(child, 'close');
  const step = Number(body.slice(-16, -8));
  if (settings.sends || step === Number(body.slice(-8))) return null;
  return body.slice(0, -16) + String(step + 1).padStart(8) + body.slice(-8);
}

/** Stands in for `/mcp` with the least that could work: no token, no route, no schema and no SDK. */
export async function serve(enqueue: (body: string) => Promise<unknown>): Promise<void> {
  const server = createServer(async (request, response) => {
    const { params } = (await json(request)) as { params: { arguments: { body: string } } };
    await enqueue(params.arguments.body);
    response.end('It was accepted.');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  console.log(JSON.stringify({ url }));
}
