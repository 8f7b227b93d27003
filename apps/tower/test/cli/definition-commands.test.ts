import { chmodSync, existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { cliNames } from '@layover/config';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { base, folderWith } from '../../../../packages/config/test/factories.ts';

const bin = fileURLToPath(new URL('../../dist/layover.js', import.meta.url));

function project(files: Record<string, string> = {}) {
  const cwd = folderWith(files);
  const env = { HOME: join(cwd, 'home'), PATH: join(cwd, 'bin') };
  const layover = (...args: string[]) =>
    execa(process.execPath, [bin, ...args], { cwd, env, extendEnv: false, reject: false });
  return { cwd, layover };
}

test.each(cliNames)('the starter for %s passes strict validation', async (cli) => {
  const { layover } = project();
  await layover('init', '--runner', cli);
  const { stdout, exitCode } = await layover('--json', 'validate', '--strict');
  expect([exitCode, JSON.parse(stdout)]).toMatchObject([0, { ok: true, findings: [] }]);
});

test('init finds a CLI without starting it, uses the repository and overwrites nothing', async () => {
  const { cwd, layover } = project({
    'bin/codex': '#!/bin/sh\n: > started\n',
    '.git/HEAD': '',
    'prompts/common.md': 'mine',
  });
  expect(await layover('init')).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('--runner') });
  chmodSync(join(cwd, 'bin/codex'), 0o755);
  expect(JSON.parse((await layover('init', '--json')).stdout).runner).toBe('codex');
  expect(existsSync(join(cwd, 'started'))).toBe(false);
  expect(readFileSync(join(cwd, 'prompts/common.md'), 'utf8')).toBe('mine');
  expect(JSON.parse((await layover('explain', '--json')).stdout)).toMatchObject({
    worksIn: cwd,
    waysIn: [{ workspace: 'per-itinerary' }],
  });
  expect(JSON.parse((await layover('init', '--json')).stdout).error.code).toBe('conflict');
});

test('exits 1 on a fault and 2 on wrong usage', async () => {
  const { layover } = project({
    'sub/bad.toml': `${base}modle = "m"`,
    'layover.toml': base.replace('description', '#'),
  });
  const broken = 'sub/bad.toml:7: error: agents.a.modle';
  expect(await layover('validate', '-c', 'sub/bad.toml')).toMatchObject({
    exitCode: 1,
    stdout: expect.stringContaining(broken),
  });
  expect(await layover('-c', 'sub/bad.toml', 'graph')).toMatchObject({
    exitCode: 1,
    stdout: '',
    stderr: expect.stringContaining(broken),
  });
  expect((await layover('validate')).exitCode).toBe(0);
  expect((await layover('validate', '--strict')).exitCode).toBe(1);
  expect((await layover('prompt', 'a', '--flag', 'x=maybe')).exitCode).toBe(2);
  const usage = await layover('valdate', '--json');
  expect([usage.exitCode, JSON.parse(usage.stdout).error.code]).toEqual([2, 'usage']);
});

test('validate warns once of what changed, and keeps its record private', async () => {
  const { cwd, layover } = project({ 'layover.toml': base });
  const validate = async () =>
    JSON.parse((await layover('validate', '--strict', '--json', '--data-dir', 'data')).stdout);
  await validate();
  writeFileSync(join(cwd, 'layover.toml'), `${base}args = "--yolo"`);
  const fix = expect.stringContaining('risky: agent a: args set to --yolo');
  expect(await validate()).toMatchObject({ ok: true, findings: [{ severity: 'warning', fix }] });
  writeFileSync(join(cwd, 'data', readdirSync(join(cwd, 'data'))[0]), '{');
  expect((await validate()).findings).toEqual([]);
  expect(statSync(join(cwd, 'data')).mode & 0o777).toBe(0o700);
});

test("prompt follows a pipeline's flags, and shows control characters instead of sending them", async () => {
  const { layover } = project({
    'layover.toml': `${base.replace('"p"', '"@include(deep) deep.md"')}[flags.deep]\n[pipelines.p]\nentry = "a"\nflags.deep.default = true`,
    'prompts/deep.md': 'deep\u001b[2J',
  });
  expect((await layover('prompt', 'a')).stdout).toBe('');
  expect((await layover('prompt', 'a', '--pipeline', 'p')).stdout).toBe('deep\\u001b[2J');
  expect((await layover('prompt', 'a', '--pipeline', 'p', '--flag', 'deep=false')).stdout).toBe('');
  expect((await layover('prompt', 'a', '--flag', 'depe')).stderr).toContain('Did you mean "deep"?');
});

test('a reader that stops early causes no error', async () => {
  const { layover } = project({ 'layover.toml': base.replace('"p"', `"${'p'.repeat(900_000)}"`) });
  const child = layover('prompt', 'a');
  child.stdout.once('data', () => child.stdout.destroy());
  expect(await child).toMatchObject({ exitCode: 0, stderr: '' });
});
