import { describeWithPostgres } from '@layover/db/testing';
import { expect, test } from 'vitest';
import { startFactory } from '../support/tower.ts';

describeWithPostgres('a script that calls a tool', () => {
  test('needs no handshake, and no header but its token', async () => {
    await using factory = await startFactory('server', { agents: { a: 'entry = true' } });
    await factory.trigger('a');
    const { env } = await factory.next('a');
    const asClientsSendThem = [
      {},
      { accept: '*/*', 'content-type': 'application/x-www-form-urlencoded' },
      { accept: 'application/json', 'content-type': 'application/json' },
    ];
    for (const headers of asClientsSendThem) {
      const params = { name: 'layover_report', arguments: { headline: 'a=b&c+d' } };
      const response = await fetch(env.LAYOVER_MCP_URL, {
        method: 'POST',
        headers: { authorization: `Bearer ${env.LAYOVER_TOKEN}`, ...headers },
        body: JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/call', params }),
      });
      expect(await response.json()).toMatchObject({ result: { content: [{ text: 'Reported.' }] } });
    }
  });
});
