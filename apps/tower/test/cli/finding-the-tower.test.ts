import { once } from 'node:events';
import { existsSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { describeWithPostgres } from '@layover/db/testing';
import { expect, test } from 'vitest';
import { serve } from '../events/support.ts';
import { createProject, startCommand } from '../support/cli.ts';

const sketch = { agents: { writer: 'entry = true' } };
const refusal = (text: string) => ({ code: 1, stderr: expect.stringContaining(text) });

test.each([
  'run writer',
  'extend itn_1',
  'extend itn_1 --fuel -1',
  'trigger a b --timeout soon',
  'switch poem maybe',
  'list --state done',
  'list --limit 501',
  'learnings --state kept',
  'serve --capacity 0',
])('`layover %s` is wrong usage', async (line) => {
  const { code, stdout } = await startCommand([...line.split(' '), '--json']).done;
  expect([code, JSON.parse(stdout).error.code]).toEqual([2, 'usage']);
});

describeWithPostgres('finding the Tower', () => {
  test('takes an address and a token, and chooses among factories', async () => {
    await using project = await createProject('server', sketch);
    const { url, token } = await project.serve();
    const elsewhere = join(project.dir, 'elsewhere');
    const remote = (LAYOVER_API_TOKEN: string, ...args: string[]) =>
      project.start(args, { env: { LAYOVER_URL: url, LAYOVER_API_TOKEN, LAYOVER_DATA_DIR: elsewhere } }).done;
    expect(await remote('wrong', 'status')).toMatchObject(
      refusal('refused the token. Run `layover login`, or set LAYOVER_API_TOKEN'),
    );
    expect(await remote('', 'status')).toMatchObject(refusal('needs a token'));
    expect(JSON.parse((await remote(token, 'show', 'itn_0', '--json')).stdout).error.code).toBe('not_found');
    expect(await project.layover('status', '--data-dir', elsewhere)).toMatchObject(
      refusal('No Tower is serving'),
    );
    expect(existsSync(elsewhere)).toBe(false);

    project.write({ ...sketch, layover: 'name = "second"' });
    await project.json('push', '--url', `${url}/`);
    expect((await project.json('status')).factory).toBe('second');
    expect((await project.json('status', '--factory', 'test')).factory).toBe('test');
    expect(await project.layover('status', '-c', 'none.toml')).toMatchObject(
      refusal('Name one with --factory'),
    );
    expect(await project.layover('inbox', '--factory', 'secnod')).toMatchObject(refusal('no factory named'));
    expect((await project.layover('inbox', '-c', 'none.toml')).stdout).toMatch(/ second, .* test, /s);

    expect((await remote(token, 'stop')).code).toBe(0);
    expect(await remote(token, 'status')).toMatchObject(refusal(`No Tower answers at ${url}`));
  });

  test('gives the local token to no other address, not even one in a stale tower.json', async () => {
    await using project = await createProject('server', sketch);
    const heard: unknown[] = [];
    const other = createServer((request, response) => {
      heard.push(request.headers.authorization);
      response.end('<html>');
    }).listen(0, '127.0.0.1');
    await once(other, 'listening');
    const url = `http://127.0.0.1:${(other.address() as any).port}`;
    try {
      const tower = await project.serve();
      expect(await project.layover('status', '--url', url)).toMatchObject(refusal('is not a Tower'));
      tower.child.kill('SIGKILL');
      await tower.done;
      writeFileSync(join(project.dataDir, 'tower.json'), JSON.stringify({ url, pid: process.pid }));
      expect(await project.layover('trigger', 'writer', 'go')).toMatchObject(
        refusal('went away without being stopped'),
      );
      expect(await project.layover('status', '--url', url)).toMatchObject({ code: 1 });
      expect((await project.json('list')).items).toEqual([]);
      expect(heard).toEqual([undefined, undefined]);
    } finally {
      other.close();
    }
  });

  test.each([
    [502, 'cannot reach the Tower (HTTP 502)'],
    [413, 'too large'],
    [404, 'is not a Tower'],
  ])("explains a proxy's page with the status %i", async (status, words) => {
    using proxy = await serve((_, response) => response.writeHead(status).end('<html>'));
    expect(await startCommand(['status', '--url', proxy.url, '--data-dir', 'none']).done).toMatchObject(
      refusal(words),
    );
  });
});
