import { execFileSync } from 'node:child_process';
import { join as joinPath } from 'node:path';
import { describeWithPostgres, findPostgres, startPostgres } from '@layover/db/testing';
import { expect, test } from 'vitest';
import { createClient } from '../../src/api/client.ts';
import { startFactory } from '../support/tower.ts';
import { browser, codeOf, join, password, secretOf, tokenClient, twoPipelines } from './support.ts';

describeWithPostgres('the database', () => {
  test('has no usable password, login, token, link or env_from value in its dump', async () => {
    const value = 'the-deploy-key-0123456789';
    const sketch = { agents: { builder: 'entry = true\nenv_from = "DEPLOY_KEY"' } };
    await using factory = await startFactory('server', sketch, {
      env: { ...process.env, DEPLOY_KEY: value },
    });
    const { url, setupLink, localToken } = factory.tower;
    const ada = await join(factory, 'ada@example.com', 'operator');
    await join(factory, 'bo@example.com', 'viewer');
    const links = [
      setupLink,
      (await factory.api.users.invite.mutate({ email: 'cy@example.com' })).link,
      (await factory.api.users.reset.mutate({ user: 'bo@example.com' })).link,
    ];
    const mistyped = 'my-password@typed.here';
    await codeOf(browser(url).api.auth.login.mutate({ email: mistyped, password }));
    const { token } = await tokenClient(ada.api, url);

    await factory.trigger('builder');
    const ended = await factory.next('builder');
    expect(ended.env.DEPLOY_KEY).toBe(value);
    const leak = `told ${value} ${ended.env.LAYOVER_TOKEN}`;
    await ended.print(leak);
    await ended.call('layover_report', { headline: leak, data: { [value]: leak } });
    await ended.call('layover_help', { summary: leak });
    await ended.call('layover_memory_write', { text: leak });
    await ended.exit();
    await factory.settled(ended);
    await factory.trigger('builder');
    const live = await factory.next('builder');

    const dump = execFileSync(joinPath(findPostgres()!, 'pg_dump'), [factory.database.url!], {
      encoding: 'utf8',
    });
    const hex = (text: string) => Buffer.from(text).toString('hex');
    for (const present of ['ada@example.com', '$argon2id$', 'told ', hex('told ')])
      expect(dump).toContain(present);
    const runTokens = [ended, live].map(({ env }) => env.LAYOVER_TOKEN);
    const everything = dump + JSON.stringify(factory.logs);
    for (const secret of [
      password,
      mistyped,
      value,
      token,
      localToken,
      ...runTokens,
      ...ada.jar.values(),
      ...links.map(secretOf),
    ]) {
      expect(everything.includes(secret) || everything.includes(hex(secret)), secret).toBe(false);
    }

    const [loginCookie] = ada.jar.keys();
    const hashes = new Set(dump.match(/\b[0-9a-f]{64}\b/g));
    expect(hashes.size).toBeGreaterThan(6);
    for (const hash of hashes) {
      const thief = browser(url);
      thief.jar.set(loginCookie!, hash);
      expect(await codeOf(thief.api.auth.me.query())).toBe('UNAUTHORIZED');
      expect(await codeOf(createClient({ url, token: `lva_${hash}` }).auth.me.query())).toBe('UNAUTHORIZED');
      expect(await codeOf(thief.api.auth.link.mutate({ secret: hash }))).toBe('NOT_FOUND');
    }
  });

  test('being down opens nothing, signs nobody out, and leaves the local token working', async () => {
    await using postgres = await startPostgres();
    await using factory = await startFactory('server', twoPipelines, { databaseUrl: postgres.url });
    const ada = browser(factory.tower.url);
    const setup = { secret: secretOf(factory.tower.setupLink), email: 'ada@example.com', password };
    await ada.api.auth.accept.mutate(setup);

    await postgres.stop();
    const stranger = browser(factory.tower.url).api;
    const calls = [stranger.auth.status.query(), stranger.auth.accept.mutate(setup), ada.api.auth.me.query()];
    expect(await Promise.all(calls.map(codeOf))).toEqual(Array(3).fill('SERVICE_UNAVAILABLE'));
    expect(await factory.api.auth.me.query()).toMatchObject({ role: 'admin', via: 'local' });
    await expect(factory.addTower()).rejects.toThrow();

    await postgres.start();
    await expect.poll(() => codeOf(ada.api.auth.me.query())).toBe('OK');
    await expect.poll(() => codeOf(stranger.auth.accept.mutate(setup))).toBe('NOT_FOUND');
  });
});
