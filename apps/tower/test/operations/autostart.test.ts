import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, mkdirSync, readFileSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describeWithPostgres } from '@layover/db/testing';
import { expect, test } from 'vitest';
import which from 'which';
import { findServing } from '../../src/tower-files.ts';
import { createProject } from '../support/cli.ts';

const sketch = { defaults: 'env_from = "MODEL_KEY"\ntimeout = "1h"', agents: { solo: 'entry = true' } };
const folder = 'my 100%h $HOME & "co"';
const env = { MODEL_KEY: 'a-secret-value' };

describeWithPostgres('autostart', () => {
  test('a systemd unit holds no secret, and its command serves with those of the environment file', async () => {
    await using project = await createProject('server', sketch, { folder });
    const args = ['autostart', '--for', 'systemd', '--json', '--', '--addr', '127.0.0.1:0', '--no-console'];
    const write = async () => JSON.parse((await project.start(args, { env }).done).stdout);
    const { file, environmentFile, unset } = await write();
    expect(dirname(file)).toBe(join(dirname(project.dir), '.config', 'systemd', 'user'));
    expect(unset).toEqual(['DATABASE_URL', 'MODEL_KEY']);
    const unit = readFileSync(file, 'utf8');
    expect(unit + readFileSync(environmentFile, 'utf8')).not.toMatch(/a-secret-value|postgres:/);
    expect(statSync(environmentFile).mode & 0o777).toBe(0o600);
    expect(unit).toContain('my 100%%h $$HOME & \\"co\\"/layover.toml"');
    expect(unit).toMatch(/KillMode=mixed\nTimeoutStopSec=3900/);
    if (which.sync('systemd-analyze', { nothrow: true }))
      expect(spawnSync('systemd-analyze', ['verify', file], { encoding: 'utf8' })).toMatchObject({
        status: 0,
        stderr: '',
      });

    appendFileSync(environmentFile, `MODEL_KEY=from-the-file\nDATABASE_URL=${project.database.url}\n`);
    expect((await write()).unset).toEqual([]);
    const words = /^ExecStart=(.*)/m.exec(unit)![1]!.match(/"(\\.|[^"])*"/g)!;
    const [program, ...rest] = words.map((word) => JSON.parse(word).replace(/([%$])\1/g, '$1'));
    const tower = spawn(program, rest, {
      env: { PATH: process.env.PATH, HOME: dirname(project.dir) },
      stdio: 'ignore',
    });
    const exited = once(tower, 'exit');
    try {
      await expect.poll(() => findServing(project.dataDir)).toBeDefined();
      await project.json('trigger', 'solo', 'go');
      const run = await project.next('solo');
      expect(run.env.MODEL_KEY).toBe('from-the-file');
      tower.kill('SIGTERM');
      await run.exit();
      expect(await exited).toEqual([0, null]);
    } finally {
      tower.kill('SIGKILL');
    }
  });

  test('launchd and Task Scheduler get the same paths as text', async () => {
    await using project = await createProject('server', sketch, { folder });
    const entry = (manager: string) => project.json('autostart', '--for', manager);
    const plist = readFileSync((await entry('launchd')).file, 'utf8');
    expect(plist).toContain('my 100%h $HOME &amp; "co"/layover.toml</string>');
    expect(plist).toContain('<key>ExitTimeOut</key><integer>3900</integer>');
    const task = readFileSync((await entry('task-scheduler')).file, 'utf16le');
    expect(task).toMatch(/^\ufeff<\?xml/);
    expect(task).toContain('my 100%h $HOME &amp; \\"co\\"/layover.toml" "--data-dir"');
    const expanding = await project.layover('autostart', '--for', 'task-scheduler', '--data-dir', '%HOME%');
    expect(expanding).toMatchObject({ code: 1, stderr: expect.stringContaining('would expand %HOME%') });
  });

  test('a name is added to the environment file although a longer one ends with it', async () => {
    await using project = await createProject('server', sketch);
    const file = join(project.dataDir, 'environment');
    mkdirSync(project.dataDir, { recursive: true });
    appendFileSync(file, 'TEST_DATABASE_URL=x\nOLD_MODEL_KEY=y\n');
    await project.json('autostart', '--for', 'systemd');
    expect(readFileSync(file, 'utf8')).toMatch(/^DATABASE_URL=fill-this-in\n# MODEL_KEY=$/m);
  });
});
