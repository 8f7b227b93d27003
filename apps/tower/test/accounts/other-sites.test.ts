import { Hono } from 'hono';
import { expect, test } from 'vitest';
import { createClient } from '../../src/api/client.ts';
import { sameSiteOnly } from '../../src/http/same-site.ts';
import { siteOf } from '../../src/http/site.ts';
import { startFactory } from '../support/tower.ts';
import { browser, join, password, post, secretOf, tokenClient, twoPipelines } from './support.ts';

const work = { name: 'build', body: 'go' };
const toolCall = (name: string, args: object) => ({
  jsonrpc: '2.0',
  id: 1,
  method: 'tools/call',
  params: { name, arguments: args },
});
const forgeries: Record<string, string>[] = [
  { origin: 'https://evil.example' },
  { origin: 'null' },
  { origin: 'http://127.0.0.1:1' },
  { host: 'evil.example' },
  { host: 'evil.example', origin: 'http://evil.example' },
  { host: '127.0.0.1.evil.example' },
  { host: 'evil.example', 'x-forwarded-host': 'localhost' },
  { 'x-forwarded-host': 'evil.example', origin: 'http://evil.example' },
];

test.each([false, true])(
  'another origin or a forged Host changes nothing (--no-auth: %s)',
  async (noAuth) => {
    await using factory = await startFactory('server', twoPipelines, { noAuth });
    const { url } = factory.tower;
    const id = await factory.trigger('deploy');
    const run = await factory.next('deployer');
    const ada = await join(factory, 'ada@example.com', 'admin');
    const authorization = `Bearer ${(await tokenClient(ada.api, url)).token}`;
    const requests: [string, Record<string, string>, object][] = [
      ['/trpc/itineraries.trigger', { cookie: ada.cookie(), origin: url }, work],
      ['/trpc/itineraries.trigger', noAuth ? {} : { authorization }, work],
      ['/trpc/auth.login', {}, { email: 'ada@example.com', password }],
      ['/mcp/operator', { authorization }, toolCall('trigger', work)],
      [
        '/mcp',
        { authorization: `Bearer ${run.env.LAYOVER_TOKEN}` },
        toolCall('layover_report', { headline: 'Hi' }),
      ],
    ];
    const state = async () => ({
      audit: (await factory.api.audit.list.query()).items.length,
      reports: (await factory.show(id)).reports.length,
    });

    const before = await state();
    for (const [path, headers, body] of requests) {
      for (const forgery of forgeries)
        expect(
          (await post(url + path, { ...headers, ...forgery }, body)).status,
          `${path} ${JSON.stringify(forgery)}`,
        ).toBe(403);
    }
    expect((await post(`${url}/trpc/itineraries.trigger`, { cookie: ada.cookie() }, work)).status).toBe(403);
    await expect(
      browser(url, { origin: 'https://evil.example' }).api.tower.groundStop.mutate(),
    ).rejects.toThrow('LAYOVER_PUBLIC_URL');
    expect(await state()).toEqual(before);

    for (const [path, headers, body] of requests)
      expect((await post(url + path, headers, body)).status).toBe(200);
    expect(await state()).toEqual({ audit: before.audit + 4, reports: 1 });
    expect((await createClient({ url }).auth.status.query()).me?.role).toBe(noAuth ? 'admin' : undefined);
  },
);

test('behind a console on https, links lead there and cookies are Secure', async () => {
  const origin = 'https://layover.example.com';
  const env = { ...process.env, LAYOVER_PUBLIC_URL: `${origin}/` };
  await using factory = await startFactory('server', twoPipelines, {
    env,
    publicUrl: 'http://127.0.0.1:3000',
  });
  const { url, setupLink } = factory.tower;
  expect(setupLink).toMatch(`${origin}/setup#`);
  const ada = browser(url, {
    origin,
    'x-forwarded-host': 'layover.example.com',
    'x-forwarded-proto': 'https',
  });
  await ada.api.auth.accept.mutate({ secret: secretOf(setupLink), email: 'ada@example.com', password });
  expect(ada.setCookies[0]).toMatch(/^__Host-layover_login=.*; HttpOnly; Secure; SameSite=Lax$/);
  expect((await ada.api.users.invite.mutate({ email: 'bo@example.com' })).link).toMatch(`${origin}/invite#`);
});

const listener = (exposed: boolean) => ({ url: 'http://127.0.0.1:7878', exposed }) as any;
const bearer = { authorization: 'Bearer x' };
const proxied = (host: string, scheme = 'http') => ({
  'x-forwarded-host': host,
  origin: `${scheme}://${host}`,
  cookie: 'a=b',
});

test.each([
  ['a service name with a token', true, { host: 'tower:7878', ...bearer }, 200],
  ['a service name with a password or a signature', true, { host: 'tower:7878' }, 200],
  ['a service name on loopback', false, { host: 'tower:7878', ...bearer }, 403],
  ['an allowed name on loopback', false, { host: 'api.example.com', ...bearer }, 200],
  ['a rebound name', true, { host: 'evil.example', origin: 'http://evil.example' }, 403],
  [
    'another origin with a token',
    true,
    { host: 'tower:7878', origin: 'http://evil.example', ...bearer },
    403,
  ],
  [
    'the console, by service name',
    true,
    { host: 'tower:7878', ...proxied('layover.example.com', 'https') },
    200,
  ],
  ['the public name over plain HTTP', true, { host: 'tower:7878', ...proxied('layover.example.com') }, 403],
  ['a console on loopback', false, { host: '127.0.0.1:7878', ...proxied('localhost:3000') }, 200],
  [
    'a page on another port',
    false,
    { host: '127.0.0.1:7878', ...proxied('localhost:3000'), origin: 'http://localhost:5173' },
    403,
  ],
])('%s', async (_, exposed, headers, status) => {
  const env = {
    LAYOVER_PUBLIC_URL: 'https://layover.example.com',
    LAYOVER_ALLOWED_HOSTS: 'a.example.com, API.example.com:443',
  };
  const app = new Hono().use(sameSiteOnly(siteOf(listener(exposed), { env }))).post('/', (c) => c.text(''));
  expect((await app.request('/', { method: 'POST', headers })).status).toBe(status);
});

test('settings that would be unsafe or could not work are refused', () => {
  const site =
    (env: NodeJS.ProcessEnv, noAuth = false, exposed = false) =>
    () =>
      siteOf(listener(exposed), { env, noAuth });
  expect(site({}, true, true)).toThrow('loopback only');
  expect(site({ LAYOVER_PUBLIC_URL: 'https://layover.example.com' }, true)).toThrow('loopback only');
  expect(site({ LAYOVER_PUBLIC_URL: 'layover.example.com' })).toThrow('LAYOVER_PUBLIC_URL');
  expect(site({ LAYOVER_OIDC_CLIENT_ID: 'x' })).toThrow('needs both');
  expect(site({ LAYOVER_OIDC_CLIENT_ID: 'x', LAYOVER_OIDC_ISSUER: 'http://id.example.com' })).toThrow(
    'https',
  );
});
