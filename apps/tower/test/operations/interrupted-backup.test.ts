import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { serve } from '../events/support.ts';
import { startCommand } from '../support/cli.ts';
import { createScratch } from '../workspaces/support.ts';

test.skipIf(process.platform === 'win32')('a backup that is interrupted leaves no part behind', async () => {
  await using scratch = createScratch();
  using silent = await serve(() => {});
  const parts = () => readdirSync(scratch.dir).filter((name) => name.startsWith('night'));
  const backup = startCommand(['backup', 'night', '--url', silent.url], {
    cwd: scratch.dir,
    env: { HOME: scratch.dir },
  });
  await expect.poll(parts).toHaveLength(1);
  backup.child.kill('SIGINT');
  await backup.done;
  expect([backup.child.signalCode, parts()]).toEqual(['SIGINT', []]);
});
