import { once } from 'node:events';
import { type AddressInfo, createServer, type Socket } from 'node:net';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { expect } from 'vitest';

const script = fileURLToPath(new URL('puppet.mjs', import.meta.url));

/** One request to `/mcp`, as a run would make it. */
export async function callTool(url: string, token: string, name: string, args: object = {}) {
  const response = await fetch(url, {
    method: 'POST',
    headers: {
      authorization: `Bearer ${token}`,
      'content-type': 'application/json',
      accept: 'application/json, text/event-stream',
    },
    body: JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name, arguments: args } }),
  });
  const { result } = (await response.json()) as any;
  const text: string = result?.content[0].text ?? '';
  return { status: response.status, isError: result?.isError ?? !response.ok, text };
}

async function puppetOn(socket: Socket) {
  socket.on('error', () => {});
  const gone = new Promise<void>((resolve) => socket.on('close', () => resolve()));
  const lines = createInterface({ input: socket })
    .on('error', () => {})
    [Symbol.asyncIterator]();
  const hear = async () => JSON.parse((await lines.next().catch(() => undefined))?.value ?? '{}');
  const hello: { agent: string; payload: string; pid: number; cwd: string; env: any } = await hear();
  const tell = async (command: string, argument?: unknown) => {
    socket.write(`${JSON.stringify([command, argument])}\n`);
    return (await hear()).result;
  };
  const call = (tool: string, args?: object) =>
    callTool(hello.env.LAYOVER_MCP_URL, hello.env.LAYOVER_TOKEN, tool, args);
  return {
    ...hello,
    id: hello.env?.LAYOVER_RUN_ID as string,
    /** Resolves when its process has ended. */
    gone,
    call,
    send: (to: string, body: string, more?: object) => call('layover_send', { to, body, ...more }),
    print: (line: string | object) => tell('print', typeof line === 'string' ? line : JSON.stringify(line)),
    /** For the `paid` runner: one more step that cost this many dollars. */
    spend: (usd: number) => tell('print', JSON.stringify({ type: 'usage', usd })),
    sh: (script: string): Promise<{ status: number; output: string }> => tell('sh', script),
    ignoreSignals: () => tell('ignoreSignals'),
    spawnDetached: (): Promise<number> => tell('spawnDetached'),
    exit: (code = 0) => tell('exit', code).then(() => gone),
  };
}

export type Puppet = Awaited<ReturnType<typeof puppetOn>>;

/** Real processes that a test plays by hand. `runners` is the TOML that declares them as `free` and `paid`. */
export async function startPuppets() {
  const started: Puppet[] = [];
  const taken = new Set<Puppet>();
  const sockets = new Set<Socket>();
  const server = createServer(async (socket) => {
    sockets.add(socket);
    const puppet = await puppetOn(socket);
    if (puppet.id) started.push(puppet);
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const command = JSON.stringify([
    process.execPath,
    script,
    String((server.address() as AddressInfo).port),
    '{name}',
  ]);
  return {
    started,
    runners: `
[runners.free]
command = ${command}
cost = "none"

[runners.paid]
command = ${command}
cost = { match = { type = "usage" }, usd = "usd", input = "in", output = "out", cumulative = false }
provider_errors = { failed = [{ type = "rate_limited" }] }
`,
    /** The next run of this agent that the test has not yet had. */
    async next(agent: string): Promise<Puppet> {
      const find = () => started.find((puppet) => puppet.agent === agent && !taken.has(puppet));
      await expect.poll(find, { message: `a run of ${agent}`, interval: 5 }).toBeDefined();
      const puppet = find()!;
      taken.add(puppet);
      return puppet;
    },
    close() {
      server.close();
      for (const socket of sockets) socket.destroy();
    },
  };
}
