import { Webhook } from 'standardwebhooks';
import { expect, test } from 'vitest';
import { routes, startFactory, type TestFactory } from '../support/tower.ts';
import { outboxOf, retryNow, startReceiver } from './support.ts';

const SECRET = `whsec_${Buffer.from('a secret of thirty-two bytes....').toString('base64')}`;
const publicUrl = 'https://layover.example';
const notify = (name: string, more: string) => `[[notify]]\nurl_from = "${name}"\n${more}\n`;
const delivered = (factory: TestFactory) => expect.poll(() => outboxOf(factory)).toEqual([]);

test('a stall, held work, a paused runner and the Reserve each send one message, with a link', async () => {
  using receiver = await startReceiver();
  const agents = { lead: 'entry = true', a: '', b: '', last: '', limited: 'entry = true\nrunner = "paid"' };
  const rest = `[reserve]\nfuel_usd = 10
[pipelines.short]\nentry = "lead"\nmax_hops = 1
[pipelines.poor]\nentry = "limited"\nreserve_usd = 0.01
${routes('lead -> a,b', 'a,b -> last; join = "all"')}
${notify('JSON', 'secret_from = "SECRET"\non = ["stalled", "held", "runner_paused", "reserve"]')}`;
  const env = { SECRET, JSON: `${receiver.url}/json` };
  await using factory = await startFactory(
    'server',
    { agents, rest, defaults: 'recovery_backoff = "1h"' },
    { env, publicUrl },
  );

  for (const name of ['lead', 'short']) {
    const id = await factory.trigger(name);
    const lead = await factory.next('lead');
    await lead.send('a', 'go');
    await lead.exit();
    if (name === 'lead') {
      const a = await factory.next('a');
      await a.send('last', 'half');
      await a.exit();
    }
    await factory.quiet(id);
  }
  await factory.quiet(await factory.trigger('poor'));
  await factory.quiet(await factory.trigger('poor'));
  await factory.trigger('limited');
  const limited = await factory.next('limited');
  await limited.print({ type: 'rate_limited' });
  await limited.exit(1);
  await factory.settled(limited);
  await delivered(factory);
  await factory.restart();
  await delivered(factory);

  const items = (await factory.inbox()).reverse();
  expect(items.map(({ kind }) => kind)).toEqual(['stalled', 'held', 'help', 'runner_paused']);
  const messages = receiver.got.map(({ body, headers }) => new Webhook(SECRET).verify(body, headers) as any);
  expect(messages.sort((a, b) => a.data.itemId.localeCompare(b.data.itemId))).toMatchObject(
    items.map(({ id, kind, summary }) => ({
      type: kind,
      data: { summary, url: `${publicUrl}/inbox?item=${id}&factory=test` },
    })),
  );
});

test("agents' text stays text in Slack, a repeat sends nothing, and only those who ask hear of a finish", async () => {
  using receiver = await startReceiver();
  const rest = notify('SLACK', 'format = "slack"') + notify('DONE', 'on = "finished"');
  const env = { SLACK: `${receiver.url}/slack`, DONE: `${receiver.url}/done` };
  await using factory = await startFactory(
    'embedded',
    { agents: { worker: 'entry = true' }, rest },
    { env, publicUrl },
  );
  const id = await factory.trigger('worker');
  const worker = await factory.next('worker');
  const summary = '<!channel> @here *now* <https://evil.example|Open> & :fire:';
  for (const _ of [1, 2]) await worker.call('layover_help', { summary, detail: '<&>'.repeat(1000) });
  await worker.call('layover_report', { headline: 'Green', outcome: 'success', data: { passed: 3 } });
  await worker.exit();
  await factory.quiet(id);
  await delivered(factory);

  const slack = receiver.at('/slack').filter(({ json }) => !json.text.includes('version'));
  expect(slack).toHaveLength(1);
  const { text, blocks } = slack[0]!.json;
  const [, said, detail, link] = blocks.map((block: any) => block.text);
  expect(said).toEqual({
    type: 'plain_text',
    emoji: false,
    text: '&lt;!channel&gt; @here *now* &lt;https://evil.example|Open&gt; &amp; :fire:',
  });
  expect(detail).toMatchObject({ type: 'plain_text', text: expect.stringMatching(/^(&\w+;){500,725}…$/) });
  expect(detail.text.length).toBeLessThanOrEqual(3000);
  expect(link.text).toBe(
    `<${publicUrl}/inbox?item=${(await factory.inbox())[0]!.id}&amp;factory=test|Open in Layover>`,
  );
  expect(text).toBe(`Help is needed in test: ${link.text}`);
  expect(receiver.at('/done')).toMatchObject([
    {
      json: {
        type: 'finished',
        data: { url: `${publicUrl}/itineraries/${id}`, result: { data: { passed: 3 } } },
      },
    },
  ]);

  const incident = { key: 'tree:1', kind: 'incident', factory: 'test', summary: 'It lingers.' } as const;
  for (const _ of [1, 2]) {
    await factory.tower.engine.decide((turn) => turn.records.inbox.push({ raise: incident }));
    await factory.api.inbox.resolve.mutate({ id: (await factory.inbox())[0]!.id });
  }
  await delivered(factory);
  expect(receiver.got.filter(({ body }) => body.includes('It lingers.'))).toHaveLength(1);
});

test('a receiver that is down gets it later, and meanwhile the inbox says so', async () => {
  using receiver = await startReceiver();
  const env = { HOOK: `${receiver.url}/private-path`, SECRET };
  const rest = notify('HOOK', 'on = "help"\nsecret_from = "SECRET"');
  await using factory = await startFactory('server', { agents: { worker: 'entry = true' }, rest }, { env });
  receiver.status = 0;
  const id = await factory.trigger('worker');
  const worker = await factory.next('worker');
  await worker.call('layover_help', { summary: 'Which branch?', fatal: true });
  await worker.exit();
  await factory.quiet(id);
  await expect.poll(() => receiver.attempts.length).toBeGreaterThan(0);
  receiver.status = 307;
  await expect.poll(() => retryNow(factory).then(factory.inbox)).toHaveLength(2);
  const [trouble] = await factory.inbox();
  expect(trouble).toMatchObject({ category: 'notification', detail: expect.stringContaining('307') });
  expect(new Set(receiver.attempts)).toEqual(new Set(['/private-path']));
  const jobs = await outboxOf(factory);
  expect(jobs).toHaveLength(1);
  expect((jobs[0].retry_limit - 10) * jobs[0].retry_delay_max).toBeGreaterThan(3 * 86_400);
  expect(JSON.stringify([jobs, trouble, factory.logs])).not.toMatch(/private-path|whsec_/);

  await factory.restart({ visiting: true });
  receiver.status = 200;
  await retryNow(factory);
  await factory.tower.stop();
  expect(receiver.got).toEqual([]);
  await factory.restart();
  await expect.poll(factory.inbox).toHaveLength(1);
  expect(receiver.got).toMatchObject([
    { headers: { 'webhook-id': jobs[0].id }, json: { data: { summary: 'Which branch?' } } },
  ]);
  expect(await outboxOf(factory)).toEqual([]);
});

test('an unset URL is told of at once, and a factory with no receiver queues nothing', async () => {
  const agents = { worker: 'entry = true' };
  await using factory = await startFactory('server', { agents }, { env: {} });
  await factory.push({ agents, defaults: 'max_hops = 3' });
  expect(await outboxOf(factory)).toEqual([]);
  await factory.push({ agents, rest: notify('MISSING', '') });
  await expect
    .poll(factory.inbox)
    .toMatchObject([{ kind: 'help', detail: expect.stringContaining('lacks MISSING') }]);
});
