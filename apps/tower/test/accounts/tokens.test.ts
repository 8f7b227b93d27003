import { expect, test } from 'vitest';
import { startFactory, tomlOf } from '../support/tower.ts';
import { codeOf, join, listen, tokenClient, twoPipelines } from './support.ts';

test("a limited token triggers and reads its pipeline, and finds nothing of another's by any id", async () => {
  await using factory = await startFactory('server', twoPipelines);
  const files = {
    'other.toml': tomlOf({ ...twoPipelines, layover: 'name = "other"' }, factory.puppets.runners),
  };
  await factory.api.factories.push.mutate({ source: { dir: factory.dir, main: 'other.toml', files } });
  const { url } = factory.tower;
  const { api } = await tokenClient(factory.api, url, { factory: 'test', pipeline: 'build' });
  await expect(tokenClient(factory.api, url, { factory: 'test', pipeline: 'biuld' })).rejects.toThrow(
    'build',
  );
  using changes = listen(api.tower.changes);
  await changes.first();
  expect((await api.factories.list.query()).items).toEqual([{ name: 'test', active: true }]);
  const { itineraryId: own } = await api.itineraries.trigger.mutate({ name: 'build', body: 'go' });
  await factory.next('builder');
  const foreign = [
    await factory.trigger('deploy', 'go', { factory: 'test' }),
    await factory.trigger('build', 'go', { factory: 'other' }),
  ];
  await Promise.all([factory.next('deployer'), factory.next('builder')]);

  for (const asked of [{ name: 'deploy' }, { name: 'builder' }, { name: 'build', factory: 'other' }])
    expect(await codeOf(api.itineraries.trigger.mutate({ ...asked, body: 'go' }))).toBe('FORBIDDEN');
  expect((await api.itineraries.list.query()).items.map(({ id }) => id)).toEqual([own]);
  expect(await codeOf(api.itineraries.list.query({ pipeline: 'deploy' }))).toBe('FORBIDDEN');
  for (const filter of [{ search: foreign[0] }, { rootId: foreign[0] }])
    expect((await api.itineraries.list.query(filter)).items).toEqual([]);

  const { runs, flights } = await api.itineraries.show.query({ id: own });
  expect((await api.itineraries.flightBody.query({ id: flights[0]!.id })).body).toBe('go');
  expect((await api.runs.show.query({ id: runs[0]!.id })).agent).toBe('builder');

  const reads = [
    api.itineraries.show,
    api.itineraries.flightBody,
    api.runs.show,
    api.runs.transcript,
    api.runs.diff,
  ];
  const views = await Promise.all(foreign.map(factory.show));
  for (const id of [
    ...views.flatMap((view) => [view.id, view.runs[0]!.id, view.flights[0]!.id]),
    'run_none',
    'itn_none',
  ]) {
    for (const read of reads)
      await expect(read.query({ id })).rejects.toThrow(
        `There is no work of pipeline build with the id "${id}"`,
      );
    for (const procedure of [api.itineraries.watch, api.runs.follow]) {
      using stream = listen(procedure, { id });
      expect(await stream.first()).toBe('NOT_FOUND');
    }
  }
  await expect
    .poll(() => new Set(changes.events.flatMap(({ itineraries }) => itineraries)))
    .toEqual(new Set([own]));
});

test("a limited token's topic neither wakes another pipeline's work nor attracts its events", async () => {
  await using factory = await startFactory('server', twoPipelines);
  const { api } = await tokenClient(factory.api, factory.tower.url, { pipeline: 'build' });
  const limited = (topic: string) =>
    api.itineraries.trigger.mutate({ name: 'build', body: `on ${topic}`, topic });
  const deploy = (topic: string) =>
    factory.api.itineraries.trigger.mutate({ name: 'deploy', body: 'secret', topic });

  await factory.trigger('deploy');
  const deployer = await factory.next('deployer');
  await deployer.call('layover_wait', { until: '1h', because: 'review', topic: 'pr-1' });
  await deployer.exit();
  await factory.settled(deployer);
  expect((await limited('pr-1')).outcome).toBe('started');
  const builder = await factory.next('builder');
  expect((await deploy('pr-1')).outcome).toBe('woke');

  await limited('pr-2');
  await factory.next('builder');
  expect((await deploy('pr-2')).outcome).toBe('started');

  // Within its own pipeline a topic works as ever.
  await builder.call('layover_wait', { until: '1h', because: 'review' });
  await builder.exit();
  await factory.settled(builder);
  expect((await limited('pr-1')).outcome).toBe('woke');
});

test('people manage their own tokens, and a lesser token cannot make or revoke others', async () => {
  await using factory = await startFactory('server', twoPipelines);
  const { url } = factory.tower;
  const bo = await join(factory, 'bo@example.com', 'operator');
  const [first, second] = [await tokenClient(bo.api, url), await tokenClient(bo.api, url)];
  const foreign = await tokenClient(factory.api, url);
  expect((await bo.api.tokens.list.query()).items.map(({ id }) => id)).toEqual([second.id, first.id]);
  expect((await factory.api.tokens.list.query()).items.map(({ owner }) => owner)).toEqual([
    null,
    'bo@example.com',
    'bo@example.com',
  ]);
  expect(await codeOf(bo.api.tokens.revoke.mutate({ id: foreign.id }))).toBe('NOT_FOUND');
  expect(await codeOf(first.api.tokens.revoke.mutate({ id: second.id }))).toBe('NOT_FOUND');
  expect(await codeOf(first.api.tokens.create.mutate({ name: 'heir' }))).toBe('FORBIDDEN');
  await bo.api.tokens.revoke.mutate({ id: first.id });
  expect([await codeOf(first.api.auth.me.query()), await codeOf(second.api.auth.me.query())]).toEqual([
    'UNAUTHORIZED',
    'OK',
  ]);
});

test('revocation, removal, expiry and logout end open subscriptions on another Tower', async () => {
  let skipped = 0;
  await using factory = await startFactory('server', twoPipelines, { now: () => Date.now() + skipped });
  const { tower } = await factory.addTower();
  const id = await factory.trigger('build');
  const builder = await factory.next('builder');
  await builder.print('hello');
  const bo = await join(factory, 'bo@example.com', 'viewer');
  const ada = await join(factory, 'ada@example.com', 'viewer');
  const revoked = await tokenClient(factory.api, tower.url);
  const listeners = tower.engine.listenerCount('commit');
  using ofRevoked = listen(revoked.api.itineraries.watch, { id });
  using ofRemoved = listen((await tokenClient(bo.api, factory.tower.url)).api.runs.follow, {
    id: builder.id,
  });
  using ofExpired = listen(
    (await tokenClient(factory.api, tower.url, { expiresInSec: 3600 })).api.tower.changes,
  );
  using ofKept = listen((await tokenClient(factory.api, tower.url)).api.tower.changes);
  const page = await ada.visit(`${factory.tower.url}/trpc/tower.changes`);
  for (const stream of [ofRevoked, ofRemoved, ofExpired, ofKept]) expect(await stream.first()).toBe('OK');

  await factory.api.tokens.revoke.mutate({ id: revoked.id });
  await expect.poll(() => ofRevoked.ended).toBe('UNAUTHORIZED');
  await factory.api.users.remove.mutate({ user: 'bo@example.com' });
  await expect.poll(() => ofRemoved.ended).toBe('UNAUTHORIZED');
  await ada.api.auth.logout.mutate();
  expect(await page.text()).toMatch(/"everything":true.*UNAUTHORIZED/s);
  await builder.exit();
  await factory.quiet(id);
  expect(ofExpired.ended).toBeUndefined();
  skipped = 3_601_000;
  await expect.poll(() => ofExpired.ended).toBe('UNAUTHORIZED');
  expect(ofKept.ended).toBeUndefined();
  await expect.poll(() => tower.engine.listenerCount('commit')).toBe(listeners + 1);
});

test('a token that expires cannot make one that outlives it', async () => {
  await using factory = await startFactory('server', twoPipelines);
  const { api } = await tokenClient(factory.api, factory.tower.url, { role: 'admin', expiresInSec: 3600 });
  const { expiresAt } = (await api.tokens.list.query()).items[0]!;
  const made = async (expiresInSec?: number) =>
    (await api.tokens.create.mutate({ name: 'next', expiresInSec })).expiresAt;
  expect([await made(), await made(7200)]).toEqual([expiresAt, expiresAt]);
  expect(Date.parse((await made(60))!)).toBeLessThan(Date.parse(expiresAt!));
});
