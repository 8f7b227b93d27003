import { existsSync, readdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { anonymous, createScratch, filesIn, startTeam, teamIn, write } from './support.ts';

const setup = (script: string) => `setup = ${JSON.stringify([process.execPath, '-e', script])}`;

test('a setup that fails asks for help with its output, and a reply runs it again', async () => {
  await using scratch = createScratch();
  const repository = scratch.repository('app', { 'app.txt': 'one' });
  const fixed = join(scratch.dir, 'fixed');
  const script = `if (!fs.existsSync(${JSON.stringify(fixed)})) { console.error('no registry for', process.env.KEY); process.exit(3) }`;
  const sketch = teamIn(repository, setup(script), { defaults: 'env_from = "KEY"' });
  await using factory = await startTeam(sketch, { env: { ...anonymous, KEY: 'a-long-secret' } });

  const { state, item } = await factory.refusal('build');
  expect(state).toBe('awaiting_human');
  expect(item.summary).toMatch(/exit code 3.*no registry for \[masked\]/s);
  write(scratch.dir, { fixed: '' });
  await factory.api.inbox.reply.mutate({ id: item.id, text: 'Fixed' });
  await factory.next('developer');
});

test('cancelling and a Ground Stop end a setup', async () => {
  await using scratch = createScratch();
  const repository = scratch.repository('app', { 'app.txt': 'one' });
  const pids = join(scratch.dir, 'pids');
  write(scratch.dir, { pids: '' });
  const script = `fs.appendFileSync(${JSON.stringify(pids)}, process.pid + ' '); setInterval(() => {}, 1000)`;
  await using factory = await startTeam(teamIn(repository, setup(script)));
  const started = () => readFileSync(pids, 'utf8').split(' ').filter(Boolean).map(Number);
  const stops = {
    cancelled: (id: string) => factory.api.itineraries.cancel.mutate({ id }),
    halted: () => factory.api.tower.groundStop.mutate({}),
  };
  for (const [n, [status, stop]] of Object.entries(stops).entries()) {
    const id = await factory.trigger('build');
    await expect.poll(started).toHaveLength(n + 1);
    await stop(id);
    expect(await factory.settled((await factory.show(id)).runs[0]!)).toMatchObject({ status });
    expect(() => process.kill(started()[n]!, 0)).toThrow();
  }
  expect(factory.puppets.started).toEqual([]);
});

test('a snapshot keeps what was installed until a lock file changes or it is gone', async () => {
  await using scratch = createScratch();
  const repository = scratch.repository('app', { 'package-lock.json': '1' });
  const script = `fs.mkdirSync('deps', { recursive: true }); fs.appendFileSync('deps/log', fs.readFileSync('package-lock.json'))`;
  await using factory = await startTeam(teamIn(repository, setup(script)));
  for (const [lock, installs] of [
    ['1', '1'],
    ['1', '1'],
    ['2', '12'],
  ] as const) {
    write(repository, { 'package-lock.json': lock });
    const { cwd, finish } = await factory.begin('review');
    expect(readFileSync(join(cwd, 'deps/log'), 'utf8')).toBe(installs);
    expect(existsSync(join(cwd, 'litter'))).toBe(false);
    write(cwd, { litter: '' });
    await finish();
  }
  const careless = await factory.begin('review');
  rmSync(join(careless.cwd, 'deps'), { recursive: true });
  await careless.finish();
  expect(filesIn((await factory.begin('review')).cwd)['deps/log']).toBe('2');
});

test('`copy` writes through no link that an earlier reader left', async () => {
  await using scratch = createScratch();
  const repository = scratch.repository('app', { 'package-lock.json': '1', '.gitignore': '.env\nlocal\n' });
  write(repository, { '.env': 'KEY=1', 'local/deep/key': 'key' });
  write(scratch.dir, { 'outside/kept': '' });
  const outside = join(scratch.dir, 'outside');
  await using factory = await startTeam(teamIn(repository, 'copy = [".env", "local"]'));
  const { cwd, finish } = await factory.begin('review');
  expect(filesIn(cwd)).toMatchObject({ '.env': 'KEY=1', 'local/deep/key': 'key' });
  for (const [name, target] of Object.entries({ '.env': join(outside, 'new'), local: outside })) {
    rmSync(join(cwd, name), { recursive: true });
    symlinkSync(target, join(cwd, name));
  }
  await finish();

  write(repository, { 'package-lock.json': '2' });
  expect((await factory.begin('review')).cwd).toBe(cwd);
  expect(readdirSync(outside)).toEqual(['kept']);
});
