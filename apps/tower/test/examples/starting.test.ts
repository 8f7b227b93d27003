import { once } from 'node:events';
import { cpSync, mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { checkout, sandbox } from '../rehearsal/support.ts';

test.skipIf(process.platform === 'win32')(
  'npm start runs the example beside a taken port, and serves until Ctrl+C',
  async () => {
    using box = sandbox();
    for (const path of ['scripts/start.mjs', 'examples/keyless'])
      cpSync(join(checkout, path), join(box.dir, path), { recursive: true });
    mkdirSync(join(box.dir, 'apps'));
    symlinkSync(join(checkout, 'apps/tower'), join(box.dir, 'apps/tower'));
    // Building again would take the command away from the tests that run beside this one.
    const setup = `export const root = ${JSON.stringify(box.dir)}; export function build() {}`;
    writeFileSync(join(box.dir, 'scripts/setup.mjs'), setup);
    const squatter = createServer().listen(7878, '127.0.0.1');
    // If it fails, the port is taken all the same.
    await once(squatter, 'listening').catch(() => {});

    const start = box.node(['scripts/start.mjs']);
    onTestFinished(() => void [squatter.close(), start.kill()]);
    let output = '';
    start.stdout.on('data', (chunk) => (output += chunk));
    await expect.poll(() => output, { timeout: 110_000 }).toContain('layover --help');
    expect(output).toMatch(/scripted and cost nothing.*Fixed isLeapYear on attempt 2/s);
    expect(output).not.toContain('Run started');
    expect(output).toMatch(/attempt 2.*web console: http\S+\/setup#/s);
    expect(output).not.toMatch(/npx (?!--no-install )/);

    const commands = Array.from(output.matchAll(/npx \S+ layover (\w+)/g), ([, name]) => name);
    expect(commands).toContain('trigger');
    const { stdout: help } = await box.layover(['--help']);
    for (const name of commands) expect(help).toMatch(new RegExp(`^  ${name} `, 'm'));
    const { stdout } = await box.layover([
      'trigger',
      'fix',
      'Again',
      '--wait',
      '-c',
      'examples/keyless/layover.toml',
    ]);
    expect(stdout).toContain('Fixed isLeapYear on attempt 2');

    start.kill('SIGINT');
    expect(await start).toMatchObject({
      exitCode: 0,
      stdout: expect.stringContaining('The Tower has stopped'),
    });
  },
);
