import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { createServer, request } from 'node:http';
import { createRequire } from 'node:module';
import type { AddressInfo } from 'node:net';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { join, post, tokenClient, twoPipelines } from '../accounts/support.ts';
import { callTool } from '../support/puppets.ts';
import { startFactory } from '../support/tower.ts';

test("a person's agent triggers, looks, steers and answers, within its token's role and scope", async () => {
  await using factory = await startFactory('server', twoPipelines);
  const { url } = factory.tower;
  const endpoint = `${url}/mcp/operator`;
  async function agentWith(input: object) {
    const { token } = await tokenClient(factory.api, url, input);
    return (name: string, args?: object) => callTool(endpoint, token, name, args);
  }
  const [operator, viewer, limited] = await Promise.all(
    [{}, { role: 'viewer' }, { pipeline: 'build' }].map(agentWith),
  );

  const { itineraryId: id } = JSON.parse(
    (await operator!('trigger', { name: 'deploy', body: 'Ship it' })).text,
  );
  const first = await factory.next('deployer');
  await first.print('shipping');
  await expect.poll(async () => (await viewer!('logs', { id: first.id })).text).toContain('shipping');
  expect(JSON.parse((await viewer!('status')).text).runs).toHaveLength(1);
  expect(await viewer!('steer', { id: first.id, text: 'No' })).toMatchObject({
    isError: true,
    text: expect.stringContaining('operator role'),
  });
  expect(await limited!('show', { id })).toMatchObject({
    isError: true,
    text: expect.stringContaining('There is no work'),
  });
  expect((await limited!('inbox')).isError).toBe(true);
  expect((await operator!('trigger', { name: 'deploy' })).text).toContain('body');
  expect((await callTool(endpoint, first.env.LAYOVER_TOKEN, 'status')).status).toBe(401);
  const ada = await join(factory, 'ada@example.com', 'admin');
  expect((await post(endpoint, { cookie: ada.cookie(), origin: url })).status).toBe(401);

  await operator!('steer', { id: first.id, text: 'Use staging' });
  const second = await factory.next('deployer');
  expect(second.payload).toContain('Use staging');
  await second.call('layover_help', { summary: 'Which region?', fatal: true });
  await second.exit();
  const [item] = JSON.parse((await operator!('inbox')).text).items;
  await operator!('reply', { id: item.id, text: 'The north' });
  expect((await factory.next('deployer')).payload).toContain('The north');
  expect((await factory.api.audit.list.query({ action: 'steer' })).items).toMatchObject([
    { actor: 'local via service' },
  ]);
});

/** docs/api.md says why the suite's other scenarios do not apply. */
const scenarios = ['server-initialize', 'ping', 'tools-list', 'tools-call-error', 'dns-rebinding-protection'];
const suite = createRequire(import.meta.url).resolve('@modelcontextprotocol/conformance/dist/index.js');

test.each(['/mcp', '/mcp/operator'])('%s passes the MCP conformance scenarios that apply', async (path) => {
  await using factory = await startFactory('server', twoPipelines);
  const { url } = factory.tower;
  await factory.trigger('build');
  const run = await factory.next('builder');
  const token = path === '/mcp' ? run.env.LAYOVER_TOKEN : (await tokenClient(factory.api, url)).token;
  // The suite cannot send a token. This adds one and changes nothing else, Host and Origin included.
  const proxy = createServer((incoming, outgoing) => {
    const headers = { ...incoming.headers, authorization: `Bearer ${token}` };
    incoming.pipe(
      request(url + path, { method: incoming.method, headers }, (answer) =>
        answer.pipe(outgoing.writeHead(answer.statusCode!, answer.headers)),
      ),
    );
  }).listen(0, '127.0.0.1');
  await once(proxy, 'listening');
  using _ = { [Symbol.dispose]: () => proxy.close() };

  const target = `http://127.0.0.1:${(proxy.address() as AddressInfo).port}${path}`;
  for (const scenario of scenarios) {
    const args = [suite, 'server', '--url', target, '--scenario', scenario];
    const { stdout } = await promisify(execFile)(process.execPath, args, { cwd: factory.dir }).catch(
      (error) => error,
    );
    expect(stdout, scenario).toMatch(/Passed: ([1-9])\/\1, 0 failed/);
  }
});
