import { statSync } from 'node:fs';
import { expect, test } from 'vitest';
import { password, twoPipelines } from '../accounts/support.ts';
import { createProject } from '../support/cli.ts';

test('a team sets itself up from the command alone, with no console', async () => {
  await using project = await createProject('server', twoPipelines);
  const tower = await project.serve();
  await tower.printed(/\/setup#/);
  const env = { LAYOVER_URL: tower.url, LAYOVER_DATA_DIR: project.dir };
  /** As from another machine, with no local token. */
  const remote = (args: string[], input = '', more = {}) =>
    project.start(args, { input, env: { ...env, ...more } }).done;
  const json = async (args: string[], input?: string) =>
    JSON.parse((await remote([...args, '--json'], input)).stdout);

  expect(await remote(['users'])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('layover login'),
  });
  const [link] = /http\S+/.exec(tower.stderr)!;
  expect(await (await fetch(link)).text()).toContain('layover users accept');
  const { file, role } = await json(['users', 'accept', link], `ada@example.com\r\n${password}\r\n`);
  expect(role).toBe('admin');
  if (process.platform !== 'win32') expect(statSync(file).mode & 0o777).toBe(0o600);

  const invitation = (await remote(['users', 'invite', 'bo@example.com', '--role', 'operator'])).stdout;
  expect((await remote(['users'])).stdout).toMatch(
    /ada@example.com +admin.*password\nbo@example.com +operator +never +unused link/,
  );
  const ci = await json(['tokens', 'create', 'ci', '--pipeline', 'build', '--expires', '90d']);
  const job = remote(['trigger', 'build', 'go', '--wait', '--json'], '', { LAYOVER_API_TOKEN: ci.token });
  const builder = await project.next('builder');
  await builder.call('layover_report', { headline: 'Green', outcome: 'success' });
  await builder.exit();
  expect(await job).toMatchObject({ code: 0, stdout: expect.stringContaining('Green') });
  expect((await remote(['tokens'])).stdout).toMatch(/ada@example.com +operator of test\/build .* ci\n/);
  expect((await remote(['audit', '--action', 'trigger'])).stdout).toMatch(
    /ada@example.com via ci +trigger +test +itn_/,
  );

  expect((await remote(['users', 'accept', invitation], password)).stdout).toContain(
    'as bo@example.com (operator)',
  );
  expect((await remote(['users', 'password'], `${password}\na new password\n`)).code).toBe(0);
  expect((await remote(['logout'])).code).toBe(0);
  expect((await tower.api.tokens.list.query()).items.map(({ owner }) => owner)).not.toContain(
    'bo@example.com',
  );
  expect((await remote(['login', '--email', 'bo@example.com'], password)).stderr).toContain(
    'password is wrong',
  );
  expect(await json(['login'], 'bo@example.com\na new password')).toMatchObject({ role: 'operator' });
  expect(await json(['login', '--token'], ` ${ci.token}\n`)).toMatchObject({
    name: 'ada@example.com via ci',
  });
  await project.json('tokens', 'revoke', ci.id);
  expect((await remote(['login', '--token'], ci.token)).stderr).toContain('does not know that token');
});
