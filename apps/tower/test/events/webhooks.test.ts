import { request } from 'node:http';
import { Webhook } from 'standardwebhooks';
import { expect, test } from 'vitest';
import { startFactory } from '../support/tower.ts';
import { gitHubHeaders, listed, post } from './support.ts';

const secret = `whsec_${Buffer.from('a secret of thirty-two bytes....').toString('base64')}`;
const sketch = {
  agents: { worker: '' },
  rest: `
[pipelines.plain]
entry = "worker"
trigger.webhook = { secret_from = "SECRET" }

[pipelines.picky]
entry = "worker"
trigger.webhook = { secret_from = "SECRET", events = "issues", when = { action = ["opened", "edited"] }, body = "{{#{issue.number}}} {issue.title}{issue.none}", key = "i-{issue.number}" }

[pipelines.manual]
entry = "worker"`,
};

async function start(env: object = { SECRET: secret }) {
  const factory = await startFactory('server', sketch, { env: { ...env }, watchOnly: true });
  const hook = (pipeline: string) => `${factory.tower.url}/hooks/test/${pipeline}`;
  return Object.assign(factory, {
    hook,
    fromGitHub(pipeline: string, event: string, fields: object | string, signedWith = secret) {
      const body = typeof fields === 'string' ? fields : JSON.stringify(fields);
      return post(hook(pipeline), body, gitHubHeaders(signedWith, event, body));
    },
    standard(id: string, fields: object, at = new Date()) {
      const body = JSON.stringify(fields);
      return post(hook('plain'), body, {
        'webhook-id': id,
        'webhook-timestamp': String(Math.floor(at.getTime() / 1000)),
        'webhook-signature': `v1,b2xk ${new Webhook(secret).sign(id, at, body)}`,
      });
    },
  });
}

test('a wrong signature starts nothing, and a delivery that comes twice starts one itinerary', async () => {
  await using factory = await start();
  const event = { type: 'deploy', note: 'naïve ☃' };
  const body = JSON.stringify(event);
  const refused = await Promise.all([
    factory.fromGitHub('plain', 'push', event, 'another secret'),
    post(factory.hook('plain'), body, {}),
    post(factory.hook('plain'), `${body} `, gitHubHeaders(secret, 'push', body)),
    post(factory.hook('plain'), body, { 'x-hub-signature-256': 'sha256=é' }),
    factory.standard('old', event, new Date(Date.now() - 3_600_000)),
    factory.standard('early', event, new Date(Date.now() + 3_600_000)),
  ]);
  expect(refused.map(({ status }) => status)).toEqual(Array(6).fill(401));
  await expect.poll(factory.inbox).toMatchObject([{ kind: 'incident', count: 6, factory: 'test' }]);
  expect(await factory.fromGitHub('plain', 'ping', { zen: 'Hello' })).toMatchObject({
    status: 200,
    outcome: 'ignored',
  });
  expect(await listed(factory)).toEqual([]);

  // Each of these has a delivery id of its own.
  const thrice = await Promise.all([1, 2, 3].map(() => factory.fromGitHub('plain', 'push', event)));
  expect(thrice.map(({ outcome }) => outcome).sort()).toEqual(['duplicate', 'duplicate', 'started']);
  expect(new Set(thrice.map(({ itineraryId }) => itineraryId)).size).toBe(1);
  expect((await factory.standard('msg_1', event)).outcome).toBe('started');
  await factory.restart();
  expect((await factory.standard('msg_1', event)).outcome).toBe('duplicate');
  expect((await factory.standard('msg_2', event)).outcome).toBe('started');
  expect(await listed(factory)).toMatchObject(
    ['push', 'deploy', 'deploy'].map((type) => ({ origin: 'webhook', title: `Webhook event ${type}` })),
  );
});

test('events are filtered and filled in, and a gap in a key merges nothing', async () => {
  await using factory = await start();
  const issue = (number: unknown, action = 'opened') => ({
    action,
    issue: { number, title: '{action} & 100% \0' },
  });
  const outcomeOf = async (event: string, fields: object | string) =>
    (await factory.fromGitHub('picky', event, fields)).outcome;
  expect(await outcomeOf('push', issue(1))).toBe('ignored');
  expect(await outcomeOf('issues', issue(1, 'closed'))).toBe('ignored');
  expect(await outcomeOf('issues', `${new URLSearchParams({ payload: JSON.stringify(issue(1)) })}`)).toBe(
    'started',
  );
  expect(await outcomeOf('issues', issue(1, 'edited'))).toBe('duplicate');

  for (const number of [undefined, null, '', {}, 2 ** 60]) {
    const answer = await factory.fromGitHub('picky', 'issues', issue(number));
    expect(answer).toMatchObject({ status: 400, error: expect.stringContaining('{issue.number}') });
  }
  expect(await factory.inbox()).toMatchObject([{ kind: 'help', category: 'webhook', count: 5 }]);
  expect((await factory.fromGitHub('picky', 'issues', '[1]')).status).toBe(400);
  expect(await listed(factory)).toMatchObject([{ title: '{#1} {action} & 100% \uFFFD' }]);

  for (const url of [factory.hook('manual'), factory.hook('none'), `${factory.tower.url}/hooks/other/plain`])
    expect(await post(url, '{}', {})).toEqual({ status: 404, error: expect.not.stringContaining('test') });
  const throughTunnel = await new Promise((resolve) => {
    const headers = { ...gitHubHeaders(secret, 'ping', '{}'), host: 'tunnel.example' };
    request(factory.hook('plain'), { method: 'POST', headers }, (answer) =>
      resolve(answer.resume().statusCode),
    ).end('{}');
  });
  expect(throughTunnel).toBe(200);
});

test('an unset secret, a switch and a Ground Stop each refuse, say so, and leave the event to come again', async () => {
  await using factory = await start({ SECRET: '' });
  const send = (signedWith?: string) => factory.fromGitHub('plain', 'push', { n: 1 }, signedWith);
  for (const signedWith of ['', secret, 'undefined']) expect((await send(signedWith)).status).toBe(503);
  await expect
    .poll(factory.inbox)
    .toMatchObject([{ kind: 'help', count: 3, summary: expect.stringContaining('SECRET') }]);

  await factory.restart({ env: { SECRET: secret } });
  await factory.api.factories.switchPipeline.mutate({ pipeline: 'plain', on: false });
  expect(await send()).toMatchObject({ status: 409, error: expect.stringContaining('switched off') });
  await factory.api.factories.switchPipeline.mutate({ pipeline: 'plain', on: true });
  await factory.api.tower.groundStop.mutate({});
  expect(await send()).toMatchObject({ status: 409, error: expect.stringContaining('Ground Stop') });
  await factory.api.tower.releaseGroundStop.mutate({});
  expect((await send()).outcome).toBe('started');
  expect(await factory.inbox()).toEqual([]);
});
