import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { launchFor } from '../../src/runners/index.ts';
import { request, scratch } from './support.ts';

function launchBelow(file, text, access) {
  const root = scratch();
  const cwd = join(root, 'src');
  for (const folder of [cwd, join(root, '.git'), dirname(join(root, file))])
    mkdirSync(folder, { recursive: true });
  writeFileSync(join(root, file), text);
  return launchFor(request('cli = "opencode"', `access = "${access}"`, { cwd }));
}

test.each([
  ['.opencode/plugins/theirs.js', ''],
  ['src/.opencode/plugin/theirs.ts', ''],
  ['opencode.json', '{ "plugin": ["./theirs.js"] }'],
  ['.opencode/opencode.jsonc', '{ "\\u0070lugins": ["./theirs.js"] }'],
])('only a read-write OpenCode starts in a repository with plugins in %s', (file, text) => {
  expect(() => launchBelow(file, text, 'read-only')).toThrow(/OpenCode would run any plugins in/);
  expect(launchBelow(file, text, 'read-write').env).not.toHaveProperty('OPENCODE_DISABLE_PROJECT_CONFIG');
});

test('a read-only OpenCode starts beside settings that name no plugin', () => {
  const { env } = launchBelow('opencode.json', '{ "mcp": {} }', 'read-only');
  expect(env.OPENCODE_DISABLE_PROJECT_CONFIG).toBe('1');
});
