import { expect, test } from 'vitest';
import { sha256 } from '../../src/ids.ts';
import { workTools } from '../../src/mcp/work-tools.ts';
import { startFactory } from '../support/tower.ts';

test('a call for help that is tried again after a lost commit counts once, and a repeat twice', async () => {
  await using factory = await startFactory('server', { agents: { a: 'entry = true' } });
  await factory.trigger('a');
  const run = await factory.next('a');
  const caller = { tower: factory.tower, runId: run.id, tokenHash: sha256(run.env.LAYOVER_TOKEN) };
  const ask = (callId: string) => workTools.layover_help({ ...caller, callId }, { summary: 'Which one?' });
  for (const callId of ['cal_1', 'cal_2', 'cal_1']) await ask(callId);
  const [item] = await factory.inbox();
  expect(item).toMatchObject({ kind: 'help', count: 2 });

  await factory.api.inbox.resolve.mutate({ id: item.id });
  await ask('cal_2');
  expect(await factory.inbox()).toEqual([]);
});
