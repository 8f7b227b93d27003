import { expect, test } from 'vitest';
import { clientAddress } from '../../src/http/addresses.ts';
import { startFactory } from '../support/tower.ts';
import { browser, codeOf, join, password, twoPipelines } from './support.ts';

test('wrong passwords are limited across Towers, and strangers cannot keep a user out', async () => {
  let now = Date.now();
  await using factory = await startFactory('server', twoPipelines, { now: () => now });
  const urls = [factory.tower.url, (await factory.addTower()).tower.url];
  const email = 'ada@example.com';
  const ada = await join(factory, email, 'admin');
  const login = (from: number, given: string, url = urls[0]!, who = email) =>
    codeOf(
      browser(url, { 'x-forwarded-for': `203.0.113.${from}` }).api.auth.login.mutate({
        email: who,
        password: given,
      }),
    );
  async function guess(from: number, times: number, who = email) {
    const codes = await Promise.all(
      Array.from({ length: times }, (_, n) => login(from, 'wrong', urls[n % 2], who)),
    );
    return codes.filter((code) => code === 'UNAUTHORIZED').length;
  }

  expect(await guess(1, 60)).toBe(10);
  expect(await guess(1, 12, 'nobody@example.com')).toBe(10);
  expect(await login(1, password)).toBe('TOO_MANY_REQUESTS');
  expect(await login(2, password)).toBe('OK');

  let guesses = 10;
  for (const from of [3, 4, 5, 6, 7]) guesses += await guess(from, 10);
  expect(guesses).toBe(50);
  expect(await login(8, password)).toBe('TOO_MANY_REQUESTS');
  await ada.api.auth.logout.mutate();
  expect(await codeOf(ada.api.auth.login.mutate({ email, password }))).toBe('OK');

  now += 15 * 60_000;
  expect(await login(1, password)).toBe('OK');
});

test("x-forwarded-for is believed only as far as one's own proxies wrote it", () => {
  expect(clientAddress('203.0.113.9', '198.51.100.1')).toBe('203.0.113.9');
  expect(clientAddress('::ffff:127.0.0.1', '198.51.100.1, 203.0.113.9, 10.0.0.2')).toBe('203.0.113.9');
  expect(clientAddress('10.0.0.2', '192.168.1.7')).toBe('192.168.1.7');
  expect(clientAddress('::1', undefined)).toBe('::1');
});
