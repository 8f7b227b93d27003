import { expect, test } from 'vitest';
import { post } from '../../tower/test/accounts/support.ts';
import { createProject } from '../../tower/test/support/cli.ts';
import { database, freeUrl } from './support/site.ts';

test('serve starts the console, prints one link, and takes the console with it however it ends', async () => {
  await using project = await createProject(database, { agents: { writer: 'entry = true' } });
  const { origin, port, host } = await freeUrl();
  const answers = () =>
    fetch(`${origin}/login`).then(
      ({ ok }) => ok,
      () => false,
    );
  const serve = (...more: string[]) =>
    project.start(['serve', '--addr', '127.0.0.1:0', '--console-port', port, ...more]);

  const first = serve();
  await first.printed(`${origin}/setup#`);
  const [, towerUrl] = /"url":"([^"]+)"/.exec(first.stdout)!;
  expect(await (await fetch(towerUrl!)).text()).toContain(`Its console is at ${origin}`);
  const { headers } = await fetch(`${origin}/login`);
  expect(headers.get('content-security-policy')).toMatch(/script-src 'self' 'nonce-[^']+';/);
  const rival = await serve('--data-dir', `${project.dir}/other`).done;
  expect(rival).toMatchObject({ code: 1, stderr: expect.stringContaining('--console-port') });
  first.child.kill('SIGINT');
  expect((await first.done).code).toBe(0);
  await expect.poll(answers).toBe(false);

  const second = serve('--no-auth');
  await second.printed(`The console is at ${origin}`);
  const release = `${origin}/trpc/tower.releaseGroundStop`;
  expect((await post(release, { host: 'rebound.invalid', 'x-forwarded-host': host })).status).toBe(403);
  expect((await post(release, { origin: 'http://elsewhere.invalid' })).status).toBe(403);
  second.child.kill('SIGKILL');
  await expect.poll(answers).toBe(false);
});
