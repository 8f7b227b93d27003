import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describeWithPostgres } from '@layover/db/testing';
import { expect, test, vi } from 'vitest';
import { mcpEndpoint } from '../../src/mcp/endpoint.ts';
import { startFactory } from '../support/tower.ts';

/** It exits 0, and leaves a child that notes when it is asked to end, and stays. */
const leavesAChild = `(trap 'touch "$1"' TERM; touch "$1.ready"; while :; do sleep 0.05; done) &
until [ -e "$1.ready" ]; do sleep 0.05; done`;

describeWithPostgres('stopping a Tower at once', () => {
  test.skipIf(process.platform === 'win32')('does not undo a run that has exited', async () => {
    await using factory = await startFactory('server', {
      agents: { a: 'entry = true\nrunner = "sh"' },
      rest: '[runners.sh]\ncommand = ["sh", "{dir}/agent.sh", "{dir}/asked"]\ncost = "none"',
      files: { 'agent.sh': leavesAChild },
    });
    const id = await factory.trigger('a');
    const hasExited = async () =>
      existsSync(join(factory.dir, 'asked')) || (await factory.show(id)).state !== 'working';
    await expect.poll(hasExited).toBe(true);
    await factory.restart();
    expect((await factory.show(id)).runs).toMatchObject([{ status: 'succeeded' }]);
  });

  test('ends the tool calls that wait for the database, which would keep its process alive', async () => {
    await using factory = await startFactory('server', { agents: { a: 'entry = true' } });
    const { tower } = factory;
    await factory.trigger('a');
    const { env } = await factory.next('a');
    const away = Object.assign(new Error('The connection was reset.'), { code: 'ECONNRESET' });
    const decide = vi.fn().mockRejectedValue(away);
    const engine = { decide, read: tower.engine.read.bind(tower.engine) };
    const params = { name: 'layover_report', arguments: { headline: 'Done' } };
    const answer = mcpEndpoint({ ...tower, engine } as never)(
      new Request(env.LAYOVER_MCP_URL, {
        method: 'POST',
        headers: { authorization: `Bearer ${env.LAYOVER_TOKEN}` },
        body: JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/call', params }),
      }),
    );
    await expect.poll(() => decide).toHaveBeenCalled();
    await tower.stop({ now: true });
    decide.mockClear();
    expect(await (await answer).json()).toMatchObject({ result: { isError: true } });
    expect(decide.mock.calls.length).toBeLessThan(2);
  });
});
