// All that an agent needs of Layover: its payload on stdin, and the tools at LAYOVER_MCP_URL.
import { text } from 'node:stream/consumers';
import { Client, StreamableHTTPClientTransport } from '#sdk';

console.log('This agent is scripted: it calls no model and costs nothing.');

const payload = await text(process.stdin);
const client = new Client({ name: 'keyless-example', version: '1.0.0' });
await client.connect(
  new StreamableHTTPClientTransport(new URL(process.env.LAYOVER_MCP_URL ?? ''), {
    requestInit: { headers: { authorization: `Bearer ${process.env.LAYOVER_TOKEN}` } },
  }),
);

/**
 * Calls a tool, and gives the text of its reply.
 * @param {string} name
 * @param {Record<string, unknown>} [input]
 */
export async function call(name, input = {}) {
  const { content, isError } = await client.callTool({ name, arguments: input });
  const reply = /** @type {{ text: string }[]} */ (content).map((part) => part.text).join('\n');
  if (isError) throw new Error(`${name} was refused: ${reply}`);
  return reply;
}

/**
 * The message that an agent sent to this run. Only a heading with the payload's mark is a real one.
 * @param {string} agent
 */
export function messageFrom(agent) {
  const [mark] = /\[[0-9a-f]{12}\]/.exec(payload) ?? [];
  const [, rest] = payload.split(`## Message from ${agent} ${mark}\n\n`);
  return rest?.split('\n\n## ')[0];
}

/**
 * Reports a check's result, and sends it to the join before the developer.
 * @param {string[]} faults
 * @param {string} praise What to say if there are none.
 */
export async function giveVerdict(faults, praise) {
  const verdict = faults.length > 0 ? `FAIL: ${faults.join('; ')}` : `PASS: ${praise}`;
  const [attempt] = /^Attempt \d+/.exec(messageFrom('developer') ?? '') ?? [];
  await call('layover_report', { headline: verdict });
  console.log(await call('layover_send', { to: 'developer', body: `${attempt} ${verdict}` }));
}
