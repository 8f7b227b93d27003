import { describeEachDatabase } from '@layover/db/testing';
import { expect, test } from 'vitest';
import { createClient } from '../../src/api/client.ts';
import { startFactory } from '../support/tower.ts';
import { browser, codeOf, join, password, secretOf, tokenClient, twoPipelines } from './support.ts';

describeEachDatabase('accounts', (kind) => {
  test('go from the first admin through invitation, reset and removal, all on record', async () => {
    let now = Date.now();
    await using factory = await startFactory(kind, twoPipelines, { now: () => now });
    const { url, setupLink } = factory.tower;
    const ada = browser(url);
    expect(setupLink).toMatch(`${url}/setup#`);
    expect(await ada.api.auth.status.query()).toEqual({
      me: null,
      needsSetup: true,
      noAuth: false,
      oidc: null,
    });
    const setup = { secret: secretOf(setupLink), email: ' Ada@Example.com ', password };
    await expect(ada.api.auth.accept.mutate({ ...setup, password: 'short' })).rejects.toThrow('at least 10');
    await expect(ada.api.auth.accept.mutate({ ...setup, email: undefined })).rejects.toThrow('e-mail');
    expect(await ada.api.auth.accept.mutate(setup)).toEqual({ email: 'ada@example.com', role: 'admin' });
    expect(ada.setCookies[0]).toMatch(
      /^layover_login_\d+=\S+; Max-Age=\d+; Path=\/; HttpOnly; SameSite=Lax$/,
    );
    expect(await ada.api.auth.status.query()).toMatchObject({ me: { via: 'login' }, needsSetup: false });
    expect(await codeOf(ada.api.auth.accept.mutate(setup))).toBe('NOT_FOUND');

    const invite = () => ada.api.users.invite.mutate({ email: 'bo@example.com', role: 'operator' });
    const bo = browser(url);
    const accept = ({ link }: { link: string }, chosen = password) =>
      codeOf(bo.api.auth.accept.mutate({ secret: secretOf(link), password: chosen, email: 'x@example.com' }));
    const [replaced, expired] = [await invite(), await invite()];
    expect(await accept(replaced)).toBe('NOT_FOUND');
    now += 8 * 86_400_000;
    expect(await accept(expired)).toBe('NOT_FOUND');
    const invitation = await invite();
    expect(await bo.api.auth.link.mutate({ secret: secretOf(invitation.link) })).toEqual({
      kind: 'invite',
      email: 'bo@example.com',
      role: 'operator',
    });
    expect([await accept(invitation), await accept(invitation)]).toEqual(['OK', 'NOT_FOUND']);
    expect(await codeOf(invite())).toBe('CONFLICT');

    const credentials = { email: 'bo@example.com', password };
    const laptop = createClient({
      url,
      token: (await bo.api.auth.token.mutate({ ...credentials, name: 'cli' })).token,
    });
    const service = await tokenClient(bo.api, url);
    const reset = await ada.api.users.reset.mutate({ user: 'bo@example.com' });
    for (const call of [
      bo.api.auth.me.query,
      laptop.auth.me.query,
      () => bo.api.auth.login.mutate(credentials),
    ])
      expect(await codeOf(call())).toBe('UNAUTHORIZED');
    expect(await service.api.auth.me.query()).toMatchObject({ name: 'bo@example.com via service' });
    expect(await accept(reset, 'caf\u00e9 au lait')).toBe('OK');

    const phone = browser(url);
    await phone.api.auth.login.mutate({ ...credentials, password: 'cafe\u0301 au lait' });
    await expect(bo.api.auth.changePassword.mutate({ current: 'no', password })).rejects.toThrow(
      'current password',
    );
    await bo.api.auth.changePassword.mutate({ current: 'caf\u00e9 au lait', password });
    expect([await codeOf(bo.api.auth.me.query()), await codeOf(phone.api.auth.me.query())]).toEqual([
      'OK',
      'UNAUTHORIZED',
    ]);

    const kept = browser(url);
    for (const [name, value] of bo.jar) kept.jar.set(name, value);
    await bo.api.auth.logout.mutate();
    expect(await codeOf(kept.api.auth.me.query())).toBe('UNAUTHORIZED');
    await ada.api.users.remove.mutate({ user: 'bo@example.com' });
    expect(await codeOf(service.api.auth.me.query())).toBe('UNAUTHORIZED');
    expect((await ada.api.users.list.query()).items).toMatchObject([
      { email: 'ada@example.com', joined: true },
    ]);

    const first = await ada.api.audit.list.query({ actor: 'ada@example.com', limit: 2 });
    const rest = await ada.api.audit.list.query({ actor: 'ada@example.com', cursor: first.nextCursor });
    expect([...first.items, ...rest.items].map(({ action }) => action).join(' ')).toBe(
      'user.remove user.reset user.invite user.invite user.invite login',
    );
  });
});

test('one of several people racing for the first admin on two Towers wins, and no link comes back', async () => {
  await using factory = await startFactory('server', twoPipelines);
  const towers = [factory.tower, (await factory.addTower()).tower];
  const outcomes = await Promise.all(
    [...towers, ...towers].map(({ url, setupLink }, index) =>
      codeOf(
        browser(url).api.auth.accept.mutate({
          secret: secretOf(setupLink),
          email: `${index}@example.com`,
          password,
        }),
      ),
    ),
  );
  expect(outcomes.sort()).toEqual(['NOT_FOUND', 'NOT_FOUND', 'NOT_FOUND', 'OK']);
  expect((await factory.api.users.list.query()).items).toHaveLength(1);
  await factory.restart();
  expect(factory.tower.setupLink).toBeUndefined();
});

test('there is always an admin, and what an admin handed out ends with their role', async () => {
  await using factory = await startFactory('server', twoPipelines);
  const other = await factory.addTower();
  const ada = await join(factory, 'ada@example.com', 'admin');
  const setup = { secret: secretOf(factory.tower.setupLink), email: 'late@example.com', password };
  expect(await codeOf(ada.api.auth.accept.mutate(setup))).toBe('NOT_FOUND');
  const { link } = await ada.api.users.invite.mutate({ email: 'never@example.com', role: 'admin' });
  await expect(ada.api.users.remove.mutate({ user: 'ada@example.com' })).rejects.toThrow('last admin');
  await expect(ada.api.users.setRole.mutate({ user: 'ada@example.com', role: 'viewer' })).rejects.toThrow(
    'last admin',
  );

  await join(factory, 'bo@example.com', 'admin');
  const service = await tokenClient(ada.api, factory.tower.url, { role: 'admin' });
  await factory.api.users.setRole.mutate({ user: 'ada@example.com', role: 'viewer' });
  expect((await service.api.auth.me.query()).role).toBe('viewer');
  expect(await codeOf(ada.api.auth.link.mutate({ secret: secretOf(link) }))).toBe('NOT_FOUND');
  expect(await codeOf(ada.api.tokens.create.mutate({ name: 'more', role: 'operator' }))).toBe('FORBIDDEN');

  await factory.api.users.setRole.mutate({ user: 'ada@example.com', role: 'admin' });
  const outcomes = await Promise.all([
    codeOf(factory.api.users.remove.mutate({ user: 'ada@example.com' })),
    codeOf(other.api.users.setRole.mutate({ user: 'bo@example.com', role: 'operator' })),
  ]);
  expect(outcomes.sort()).toEqual(['CONFLICT', 'OK']);
});

test("resetting an admin's password ends the links that were made with it", async () => {
  await using factory = await startFactory('server', twoPipelines);
  const ada = await join(factory, 'ada@example.com', 'admin');
  const invited = await ada.api.users.invite.mutate({ email: 'eve@example.com', role: 'admin' });
  const reset = await ada.api.users.reset.mutate({ user: 'ada@example.com' });
  const accept = ({ link }: { link: string }) =>
    codeOf(browser(factory.tower.url).api.auth.accept.mutate({ secret: secretOf(link), password }));
  expect([await accept(invited), await accept(reset)]).toEqual(['NOT_FOUND', 'OK']);
});
