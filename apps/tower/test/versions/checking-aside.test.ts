import { readSource } from '@layover/config';
import { expect, test, vi } from 'vitest';
import { routes, startFactory } from '../support/tower.ts';

const onMainThread = vi.hoisted(() => [] as string[]);

vi.mock('@layover/config', async (original) => {
  const config = await original<Record<string, any>>();
  const watched = ['checkSource', 'diffSources', 'explain'].map((name) => [
    name,
    (...args: unknown[]) => onMainThread.push(name) && config[name](...args),
  ]);
  return { ...config, ...Object.fromEntries(watched) };
});

test("sent sources are checked, compared and explained away from the Tower's own thread", async () => {
  await using factory = await startFactory('server', { agents: { a: 'entry = true' } });
  expect(onMainThread.splice(0)).toEqual(['checkSource']);
  const { versions } = factory.api;
  const { files } = readSource(factory.config);
  const broken = { 'layover.toml': `${files['layover.toml']}\nargs = [${'1,'.repeat(2000)}]` };
  const [bad, good] = await Promise.all([
    versions.check.mutate({ files: broken }),
    versions.check.mutate({ files }),
  ]);
  expect(bad.findings).toHaveLength(201);
  expect(good).toMatchObject({ valid: true, changes: [], dangerous: false });

  const names = Array.from({ length: 20 }, (_, n) => `a${n}`);
  const agents = Object.fromEntries(names.map((name) => [name, 'entry = true']));
  expect((await factory.push({ agents, rest: routes(`${names} -> ${names}`) })).changed).toBe(true);
  expect((await versions.show.query()).worstCase.triggers).toHaveLength(20);
  expect(onMainThread).toEqual([]);
});
