import { generateKeyPairSync } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import Provider from 'oidc-provider';
import { expect, test } from 'vitest';
import { createProject } from '../support/cli.ts';
import { browser, codeOf, twoPipelines } from './support.ts';

const people: Record<string, object> = {
  kim: { email: 'Kim@Example.com', email_verified: true },
  stranger: { email: 'stranger@example.com', email_verified: true },
  unverified: { email: 'kim@example.com', email_verified: false },
  lookalike: { email: '\u212aim@example.com', email_verified: true },
  successor: { email: 'kim@example.com', email_verified: true },
};

test('OIDC sign-in through the built command lets in the people whom an admin allowed, and nobody else', async () => {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  using _ = { [Symbol.dispose]: () => server.close().closeAllConnections() };
  const issuer = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const env = {
    LAYOVER_OIDC_ISSUER: issuer,
    LAYOVER_OIDC_CLIENT_ID: 'layover',
    LAYOVER_OIDC_CLIENT_SECRET: 's3cret',
    LAYOVER_OIDC_NAME: 'Acme',
  };
  await using project = await createProject('server', twoPipelines);
  const { url, api } = await project.serve([], { env });
  const { privateKey } = generateKeyPairSync('rsa', { modulusLength: 2048 });
  const provider = new Provider(issuer, {
    clients: [
      { client_id: 'layover', client_secret: 's3cret', redirect_uris: [`${url}/auth/oidc/callback`] },
    ],
    claims: { openid: ['sub'], email: ['email', 'email_verified'] },
    pkce: { required: () => true },
    jwks: { keys: [privateKey.export({ format: 'jwk' })] },
    cookies: { keys: ['test'] },
    ttl: { AccessToken: 600, Grant: 600, IdToken: 600, Interaction: 600, Session: 600 },
    findAccount: (_: unknown, sub: string) => ({ accountId: sub, claims: () => ({ sub, ...people[sub] }) }),
  });
  server.on('request', provider.callback());

  /** Goes through the provider's own login and consent forms, and stops at the way back. */
  async function authorize(
    login: string,
    { next = '/inbox?kind=help', tamper = (_: URLSearchParams) => {} } = {},
  ) {
    const person = browser(url);
    const atProvider = browser(issuer);
    const started = await person.visit(`${url}/auth/oidc/start?${new URLSearchParams({ next })}`);
    let at = new URL(started.headers.get('location')!);
    tamper(at.searchParams);
    while (at.origin === issuer) {
      let response = await atProvider.visit(at);
      if (response.status === 200) {
        const [, prompt] = /name="prompt" value="(\w+)"/.exec(await response.text())!;
        response = await atProvider.visit(at, {
          method: 'POST',
          body: new URLSearchParams({ prompt: prompt!, login, password: 'any' }),
        });
      }
      at = new URL(response.headers.get('location')!, at);
    }
    return { person, callback: at };
  }
  async function finish({ person, callback }: Awaited<ReturnType<typeof authorize>>) {
    const landed = (await person.visit(callback)).headers.get('location')!.replace(url, '');
    return [landed, (await person.api.auth.status.query()).me?.name];
  }
  const signIn = async (...args: Parameters<typeof authorize>) => finish(await authorize(...args));
  const refused = (reason: string) => [`/login?error=${reason}`, undefined];

  expect((await browser(url).api.auth.status.query()).oidc).toEqual({
    name: 'Acme',
    path: '/auth/oidc/start',
  });
  expect(await signIn('kim')).toEqual(refused('not_allowed'));
  await api.users.allow.mutate({ email: 'kim@example.com', role: 'operator' });
  expect(await signIn('stranger')).toEqual(refused('not_allowed'));
  expect(await signIn('lookalike')).toEqual(refused('not_allowed'));
  expect(await signIn('unverified')).toEqual(refused('unverified'));
  expect(await signIn('kim', { tamper: (query) => query.set('nonce', 'other') })).toEqual(
    refused('provider'),
  );
  expect(await signIn('kim', { tamper: (query) => query.set('state', 'other') })).toEqual(refused('expired'));
  expect(await signIn('kim', { tamper: (query) => query.set('code_challenge', 'A'.repeat(43)) })).toEqual(
    refused('provider'),
  );
  expect(await finish({ ...(await authorize('kim')), person: browser(url) })).toEqual(refused('expired'));

  const kim = await authorize('kim');
  expect(await finish(kim)).toEqual(['/inbox?kind=help', 'kim@example.com']);
  expect((await kim.person.api.auth.me.query()).role).toBe('operator');
  expect(await signIn('kim', { next: '//evil.example/x' })).toEqual(['/', 'kim@example.com']);
  expect(await signIn('successor')).toEqual(refused('other_identity'));

  await api.users.remove.mutate({ user: 'kim@example.com' });
  expect(await codeOf(kim.person.api.auth.me.query())).toBe('UNAUTHORIZED');
  expect(await signIn('kim')).toEqual(refused('not_allowed'));
});
