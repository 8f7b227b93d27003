import { mkdirSync, writeFileSync } from 'node:fs';
import { basename, join as joinPath } from 'node:path';
import { readSource } from '@layover/config';
import { describeEachDatabase } from '@layover/db/testing';
import { expect, test, vi } from 'vitest';
import { codeOf, join } from '../accounts/support.ts';
import { runOnce } from '../support/solo.ts';
import { routes, startFactory, type TestFactory } from '../support/tower.ts';

const agents = { coder: 'entry = true\nrunner = "paid"', tester: 'prompt_file = "tester.md"' };
const sketch = { agents, rest: routes('coder -> tester'), files: { 'prompts/tester.md': 'Test it.\n' } };

const items = async ({ api }: TestFactory) => (await api.inbox.list.query({ kind: 'version' })).items;
const active = async ({ api }: TestFactory) => (await api.factories.status.query()).version;
/** The factory's source, with more lines at the end of its file. */
function plus({ config }: TestFactory, lines: string) {
  const source = readSource(config);
  source.files['layover.toml'] += `\n${lines}\n`;
  return source;
}
const reserve = (factory: TestFactory, usd: number) => ({
  source: plus(factory, `[reserve]\nfuel_usd = ${usd}`),
});

describeEachDatabase("an admin's push", (kind) => {
  test('is active at once, and unreviewed with all that changed since the last review', async () => {
    await using factory = await startFactory(kind, sketch);
    const { versions, factories, inbox } = factory.api;
    const first = await active(factory);
    expect(first.unreviewed).toBe(true);
    await inbox.approve.mutate({ id: (await items(factory))[0]!.id });
    expect((await active(factory)).unreviewed).toBe(false);
    expect(await factory.push(sketch)).toMatchObject({ changed: false, active: true });
    expect(await items(factory)).toEqual([]);

    const risky = { ...sketch, defaults: 'max_hops = 20' };
    const second = await factory.push(risky);
    const third = await factory.push({ ...risky, files: { 'prompts/tester.md': 'Test it well.\n' } });
    expect(await active(factory)).toMatchObject({ hash: third.hash, unreviewed: true });
    expect(await items(factory)).toMatchObject([
      { subject: third.id, detail: expect.stringMatching(/^Risky: .*max_hops.*tester\.md changed$/s) },
    ]);
    const diff = await versions.diff.query({ against: second.hash.slice(0, 8) });
    expect(diff.changes).toMatchObject([{ summary: 'prompt prompts/tester.md changed' }]);
    expect(diff.text).toContain('-Test it.\n+Test it well.');

    await versions.activate.mutate({ version: first.hash.slice(0, 8).toUpperCase() });
    expect(await active(factory)).toEqual({ ...first, unreviewed: false });
    expect(await items(factory)).toEqual([]);
    await versions.activate.mutate({ version: second.id });
    await versions.review.mutate({ version: second.id });
    expect(await items(factory)).toEqual([]);
    expect(await codeOf(versions.review.mutate({ version: second.id }))).toBe('CONFLICT');
    expect(await codeOf(versions.activate.mutate({ version: '%' }))).toBe('NOT_FOUND');
    expect((await versions.list.query()).items.map(({ state }) => state)).toEqual([
      'former',
      'active',
      'former',
    ]);

    // A stale file that is pushed again undoes work, so its old review does not count.
    await factories.push.mutate({
      source: {
        ...readSource(factory.config),
        files: (await versions.show.query({ version: first.hash })).files,
      },
    });
    expect(await items(factory)).toMatchObject([{ detail: expect.stringContaining('from 20 to 8') }]);
  });
});

test("an operator's push waits for an admin, and a dangerous one for its figure to be accepted", async () => {
  await using factory = await startFactory('server', sketch);
  const { api: admin } = factory;
  const { api: operator } = await join(factory, 'op@example.com', 'operator');
  const first = await active(factory);
  const propose = async (usd: number) => {
    const pushed = await operator.factories.push.mutate({ ...reserve(factory, usd), acknowledge: true });
    expect(pushed).toMatchObject({ active: false, changed: false });
    return { ...pushed, item: (await items(factory))[0]! };
  };
  const [modest, huge, stale] = [await propose(200), await propose(5000), await propose(300)];
  expect(await active(factory)).toEqual(first);
  for (const verb of ['approve', 'reject'] as const)
    expect(await codeOf(operator.inbox[verb].mutate({ id: modest.item.id }))).toBe('FORBIDDEN');
  expect(await codeOf(operator.inbox.resolve.mutate({ id: modest.item.id }))).toBe('BAD_REQUEST');
  expect(await codeOf(operator.versions.review.mutate({ version: modest.id }))).toBe('CONFLICT');
  await admin.inbox.reject.mutate({ id: modest.item.id });

  expect(huge.item.detail).toMatch(/dangerous.*\$5,?000/);
  await expect(admin.inbox.approve.mutate({ id: huge.item.id })).rejects.toThrow(/\$5,?000.*--acknowledge/);
  await admin.inbox.approve.mutate({ id: huge.item.id, acknowledge: true });
  expect(await admin.versions.show.query()).toMatchObject({
    hash: huge.hash,
    author: 'op@example.com',
    dangerous: true,
    reviewed: { by: 'local' },
    acknowledged: { by: 'local', dailyLimitUsd: 5000 },
    worstCase: { day: { limitUsd: 5000 } },
  });
  await expect(admin.inbox.approve.mutate({ id: stale.item.id })).rejects.toThrow(/would undo/);
  await admin.versions.activate.mutate({ version: stale.hash });
  expect(await items(factory)).toEqual([]);

  await expect(admin.factories.push.mutate(reserve(factory, 0))).rejects.toThrow(/without limit.*stored/);
  const [stored] = (await admin.versions.list.query()).items;
  expect(stored!.state).toBe('proposed');
  await expect(admin.versions.activate.mutate({ version: stored!.hash })).rejects.toThrow(/without limit/);
  expect((await active(factory)).hash).toBe(stale.hash);
  await admin.factories.push.mutate({ ...reserve(factory, 0), acknowledge: true });
  expect(await items(factory)).toMatchObject([{ category: 'unreviewed', subject: stored!.id }]);

  const other = plus(factory, '');
  other.files['layover.toml'] = other.files['layover.toml']!.replace('name = "test"', 'name = "other"');
  await operator.factories.push.mutate({ source: { ...other, dir: '/elsewhere' } });
  expect((await active(factory)).hash).toBe(stored!.hash);
  await admin.inbox.approve.mutate({ id: (await items(factory))[0]!.id });
  expect((await admin.factories.status.query({ factory: 'other' })).version.unreviewed).toBe(false);
});

test('a push from elsewhere gets a folder here, and a bad one changes nothing', async () => {
  await using factory = await startFactory('server', sketch);
  const { factories, versions } = factory.api;
  const source = readSource(factory.config);
  const push = (more: object) => factories.push.mutate({ source: { ...source, ...more } });
  const withFile = (path: string, text = 'x') => ({ files: { ...source.files, [path]: text } });
  for (const bad of [
    withFile('prompts/tester.md', 'a\0b'),
    withFile('prompts/tester.md', '\ud800'),
    withFile('prompts/tester.md', 'x'.repeat(2 ** 20 + 1)),
    withFile('layover.toml', '[agents'),
    ...['/etc/x', 'C:/x', 'a\\b', 'a/../b', 'a\0', 'a\nb', '', 'x'.repeat(2000)].map((path) =>
      withFile(path),
    ),
    { main: 'other.toml' },
    { dir: '/a\0b' },
  ])
    expect(await codeOf(push(bad))).toBe('BAD_REQUEST');

  const checkout = joinPath(factory.dir, 'checkout');
  mkdirSync(checkout);
  writeFileSync(joinPath(checkout, 'layover.toml'), '');
  for (const dir of [checkout, 'C:\\Users\\ada\\shop', joinPath(factory.dir, 'absent')]) {
    const pushed = await push({ dir, ...withFile('prompts/tester.md', '\ufeffTest it.\r\n') });
    expect(pushed.changed).toBe(false);
    expect(pushed.findings.at(-1)!.cause).toContain(factory.dir);
  }
  expect((await versions.list.query()).items).toHaveLength(1);

  const unnamed = withFile('layover.toml', source.files['layover.toml']!.replace('name = "test"', ''));
  expect(await push({ ...unnamed, dir: 'C:\\Users\\ada\\shop' })).toMatchObject({
    factory: 'shop',
    switchedOff: [],
  });
  const { dir } = await versions.show.query({ factory: 'shop' });
  expect([dir.startsWith(factory.tower.dataDir), basename(dir)]).toEqual([true, 'shop']);
  await factory.trigger('coder', 'go', { factory: 'shop' });
  const run = await factory.next('coder');
  await run.call('layover_memory_write', { text: 'Of the shop' });
  expect(run.cwd).toContain(joinPath('shop', 'workspace'));
  expect((await factory.api.memory.show.query({ factory: 'test', agent: 'coder' })).text).toBe('');
});

test('the console checks, saves and draws a version, and shows its agents', async () => {
  await using factory = await startFactory('server', sketch);
  const { versions, agents } = factory.api;
  const { id, files } = await versions.show.query();
  const toml = (from: string, to: string) => ({
    ...files,
    'layover.toml': files['layover.toml']!.replace(from, to),
  });
  for (const [edited, cause] of [
    [toml('to = ["tester"]', 'to = ["testr"]'), /testr/],
    [toml('name = "test"', 'name = "next"'), /rename/],
  ] as const) {
    const { valid, findings } = await versions.check.mutate({ files: edited });
    expect([valid, findings[0]!.cause]).toEqual([false, expect.stringMatching(cause)]);
  }
  const edited = { ...files, 'prompts/tester.md': '@include more.md\n', 'prompts/more.md': 'Test more.\n' };
  expect(await versions.check.mutate({ files: edited })).toMatchObject({
    valid: true,
    changes: { length: 2 },
  });
  expect(await versions.save.mutate({ files: edited, propose: true })).toMatchObject({ active: false });
  expect(await versions.save.mutate({ files: edited, ifActive: id })).toMatchObject({
    active: true,
    changed: true,
  });
  expect(await codeOf(versions.save.mutate({ files: toml('Act as', 'Be'), ifActive: id }))).toBe('CONFLICT');

  expect(await agents.show.query({ agent: 'tester' })).toMatchObject({
    instructions: 'Test more.\n',
    runner: 'free',
  });
  expect((await agents.show.query({ agent: 'tester', version: id })).instructions).toBe('Test it.\n');
  expect((await versions.graph.query()).edges).toMatchObject([{ from: 'agent:coder', to: 'agent:tester' }]);
  await runOnce(factory, 'coder', async (run) => {
    await run.call('layover_learn', { text: 'The build needs Docker.' });
    expect((await agents.list.query()).items).toMatchObject([
      { name: 'coder', liveRuns: 1, learnings: 1, memoryBytes: 0 },
      { name: 'tester', liveRuns: 0, learnings: 0 },
    ]);
  });
});

test('a prefix that fits two versions activates neither', async () => {
  await using factory = await startFactory('server', sketch);
  const starts = new Set<string>();
  let start = (await active(factory)).hash[0]!;
  while (!starts.has(start)) {
    starts.add(start);
    start = (await factory.api.factories.push.mutate({ source: plus(factory, `# ${starts.size}`) })).hash[0]!;
  }
  await expect(factory.api.versions.activate.mutate({ version: start })).rejects.toThrow(
    /Give more of the hash/,
  );
});

test('a proposal cannot undo unseen a version that became active while it was being compared', async () => {
  await using factory = await startFactory('server', sketch);
  const { api: operator } = await join(factory, 'op@example.com', 'operator');
  const { engine } = factory.tower;
  vi.spyOn(engine, 'transact').mockImplementationOnce(async (work) => {
    await factory.api.factories.push.mutate(reserve(factory, 50));
    return engine.transact(work);
  });
  await operator.factories.push.mutate({ source: plus(factory, '# A comment') });
  const proposal = (await items(factory)).find(({ category }) => category === 'proposed');
  await expect(factory.api.inbox.approve.mutate({ id: proposal!.id })).rejects.toThrow(/would undo/);
});

test('approving a proposal leaves the unreviewed push under it waiting for review', async () => {
  await using factory = await startFactory('server', sketch);
  const { api: operator } = await join(factory, 'op@example.com', 'operator');
  await factory.api.versions.review.mutate({ version: (await active(factory)).hash });
  const pushed = await factory.api.factories.push.mutate(reserve(factory, 900));
  await operator.factories.push.mutate({ source: plus(factory, '[reserve]\nfuel_usd = 900 # Agreed') });
  await factory.api.inbox.approve.mutate({ id: (await items(factory))[0]!.id });
  const [item] = await items(factory);
  expect(item).toMatchObject({ subject: pushed.id, detail: expect.stringMatching(/^Risky: .*900/) });
  await operator.inbox.approve.mutate({ id: item!.id });
  expect(await items(factory)).toEqual([]);
});

test('a file that is renamed, and renamed back, stops spending under the name that it left, on record', async () => {
  const scheduled = { agents: { a: '' }, rest: '[pipelines.p]\nentry = "a"\ntrigger = { every = "1h" }' };
  await using factory = await startFactory('server', scheduled);
  expect((await factory.push({ ...scheduled, layover: 'name = "new"' })).switchedOff).toEqual(['test']);
  expect((await factory.push(scheduled)).switchedOff).toEqual(['new']);
  expect((await factory.push(scheduled)).switchedOff).toEqual([]);
  expect((await factory.api.audit.list.query({ action: 'pipeline.off' })).items).toMatchObject([
    { actor: 'local', factory: 'new', subject: 'p' },
    { actor: 'local', factory: 'test', subject: 'p' },
  ]);
});
