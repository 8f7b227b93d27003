import { execFile } from 'node:child_process';
import { cpSync, mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { listen, tokenClient, twoPipelines } from '../accounts/support.ts';
import { startFactory } from '../support/tower.ts';

const root = fileURLToPath(new URL('../../../..', import.meta.url));
const built = 'apps/tower/dist/client';

test('a service that has only the built client type-checks, triggers and gets the result', async () => {
  await using factory = await startFactory('server', twoPipelines);
  const cwd = join(factory.dir, 'service');
  for (const path of ['package.json', built])
    cpSync(join(root, path), join(cwd, 'node_modules/layover', path), { recursive: true });
  mkdirSync(join(cwd, 'node_modules/@trpc'));
  for (const name of ['@trpc/client', '@trpc/server', 'eventsource'])
    symlinkSync(join(root, 'node_modules', name), join(cwd, 'node_modules', name), 'junction');
  cpSync(new URL('fixtures/service.mts', import.meta.url), join(cwd, 'service.mts'));
  const node = (...args: string[]) =>
    promisify(execFile)(process.execPath, args, { cwd }).catch((error) => error);

  expect(readFileSync(join(root, built, 'router.d.ts'), 'utf8')).not.toMatch(/import\(|: any\b/);
  const options = '--strict --module nodenext --target esnext --ignoreConfig service.mts'.split(' ');
  expect(await node(join(root, 'node_modules/typescript/bin/tsc'), ...options)).toEqual({
    stdout: '',
    stderr: '',
  });

  const { token } = await tokenClient(factory.api, factory.tower.url, { pipeline: 'build' });
  const script =
    'import("./service.mjs").then(({ build }) => build(...process.argv.slice(1))).then(console.log)';
  const service = node('-e', script, factory.tower.url, token);
  const builder = await factory.next('builder');
  await builder.call('layover_report', { headline: 'Green' });
  await builder.exit();
  expect(await service).toEqual({ stdout: 'Green\n', stderr: '' });
});

test('a subscription goes on through a restart of the Tower', async () => {
  await using factory = await startFactory('server', twoPipelines);
  const { url } = factory.tower;
  const { api } = await tokenClient(factory.api, url);
  using watching = listen(api.itineraries.watch, { id: await factory.trigger('build') });
  await factory.next('builder');
  await watching.first();
  await factory.restart({ address: new URL(url).host });
  await (await factory.next('builder')).exit();
  await expect.poll(() => watching.events.at(-1).state).toBe('finished');
  expect(watching.ended).toBeUndefined();
});
