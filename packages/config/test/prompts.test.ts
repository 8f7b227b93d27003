import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import {
  checkSource,
  hashSource,
  loadFactory,
  parseDefinition,
  readSource,
  renderPrompt,
} from '../src/index.ts';
import { define, folderWith, runner, sourceOf } from './factories.ts';

const toml = `${runner}[flags]\nfast = { default = true }\n[agents.a]\ndescription = "d"\nentry = true\nprompt_file = "a.md"\n`;
const chain = (levels: number, copies = 1) =>
  Object.fromEntries(
    Array.from({ length: levels + 1 }, (_, level) => [
      level === 0 ? 'a.md' : `${level}.md`,
      level === levels ? 'end\n' : `@include ${level + 1}.md\n`.repeat(copies),
    ]),
  );

test('expands includes by flag, relative to the including file', () => {
  const definition = define(toml, {
    'a.md': 'A $&\n@include(fast) "sub/b c.md"\n@include(!fast) slow.md\nsee @include x\n',
    'sub/b c.md': 'B\n@include d.md',
    'sub/d.md': 'D',
    'slow.md': 'S\n',
  });
  expect(renderPrompt(definition, 'a', {})).toBe('A $&\nB\nD\nsee @include x\n');
  expect(renderPrompt(definition, 'a', { fast: false })).toBe('A $&\nS\nsee @include x\n');
});

test('allows 8 levels', () => {
  expect(renderPrompt(define(toml, chain(8)), 'a', {})).toBe('end\n');
});

test.each([
  ['does not exist', { 'a.md': '\n@include(!fast) b.md' }, 'prompts/a.md', 2],
  ['cycle', { 'a.md': '@include b.md', 'b.md': '\n\n@include a.md' }, 'prompts/b.md', 3],
  ['more than 8 levels', chain(9), 'prompts/a.md', 1],
  ['no flag "fsat"', { 'a.md': '@include(fsat) b.md', 'b.md': '' }, 'prompts/a.md', 1],
  ['outside prompt_dir', { 'a.md': '@include ../layover.toml' }, 'prompts/a.md', 1],
  ['incomplete', { 'a.md': '@include(fast b.md' }, 'prompts/a.md', 1],
  [
    'no tool "layover_spawn"',
    { 'a.md': 'layover_* tools, layover_notes.md, mcp__layover__layover_send\nlayover_spawn' },
    'prompts/a.md',
    2,
  ],
  ['1 MiB', chain(8, 50), 'layover.toml', 8],
])('refuses a prompt: %s', (words, prompts, file, line) => {
  expect(checkSource(sourceOf(toml, prompts)).findings).toMatchObject([
    { severity: 'error', file, line, cause: expect.stringContaining(words) },
  ]);
});

test('warns of an empty prompt file', () => {
  expect(checkSource(sourceOf(toml, { 'a.md': '' })).findings).toMatchObject([
    { severity: 'warning', line: 8 },
  ]);
});

test('every way in must declare a flag that a prompt tests', () => {
  const source = sourceOf(`${toml}[pipelines.p]\nentry = "a"\nflags.deep = {}`, {
    'a.md': '@include(deep) b.md',
    'b.md': '',
  });
  expect(checkSource(source).findings).toMatchObject([
    { cause: expect.stringContaining('entry agent "a" does not') },
  ]);
});

test('rendering is bounded also for a source that was never validated', () => {
  const render = (prompts: Record<string, string>) => () =>
    renderPrompt(parseDefinition(sourceOf(toml, prompts)), 'a', {});
  expect(render(chain(8, 1000))).toThrow('1 MiB');
  expect(render({ 'a.md': '@include a.md' })).toThrow('8 deep');
});

test('files saved on Windows, in another folder, are the same version', () => {
  const files = { 'layover.toml': toml, 'prompts/a.md': '@include(!fast) é.md\n', 'prompts/é.md': 'ç\n' };
  const windows = Object.entries(files).map(([name, text]) => [
    name,
    `\ufeff${text.replaceAll('\n', '\r\n')}`,
  ]);
  const source = readSource(
    join(folderWith({ ...Object.fromEntries(windows), 'prompts/unused.md': '' }), 'layover.toml'),
  );
  expect(source.files).toEqual(files);
  expect(hashSource(source)).toBe(hashSource({ dir: '/x', main: 'layover.toml', files }));
  expect(hashSource(source)).not.toBe(hashSource({ ...source, files: { ...files, 'prompts/é.md': '' } }));
});

test('a symbolic link may not lead out of prompt_dir', () => {
  const folder = folderWith({
    'layover.toml': toml,
    'private.md': 'private',
    'prompts/real.md': '@include out.md',
  });
  symlinkSync('real.md', join(folder, 'prompts/a.md'));
  symlinkSync('../private.md', join(folder, 'prompts/out.md'));
  const path = join(folder, 'layover.toml');
  expect(loadFactory(path).findings).toMatchObject([{ cause: expect.stringContaining('symbolic link') }]);
  expect(Object.keys(readSource(path).files)).toEqual(['layover.toml', 'prompts/a.md']);
});

test.each([
  ['layover init', {}],
  ['Save it as UTF-8', { 'layover.toml': Buffer.from(`\ufeff${toml}`, 'utf16le') }],
  ['Save it as UTF-8', { 'layover.toml': toml, 'prompts/a.md': Buffer.from('é', 'latin1') }],
  ['Leave out "prompts/"', { 'layover.toml': toml.replace('a.md', 'prompts/a.md'), 'prompts/a.md': '' }],
  [
    'Point work_dir',
    {
      'layover.toml': `${toml}[pipelines.p]\nentry = "a"\nworkspace = "per-itinerary"`,
      'prompts/a.md': 'x',
      'workspace/a': '',
    },
  ],
  [
    'Point work_dir',
    {
      'layover.toml': `${toml}[pipelines.p]\nentry = "a"\nworkspace = "per-itinerary"`,
      'prompts/a.md': 'x',
      '.git/HEAD': '',
    },
  ],
])('a fault on disk has a fix: %s', (words, files) => {
  const { findings } = loadFactory(join(folderWith(files), 'layover.toml'));
  expect(findings).toMatchObject([{ severity: 'error', fix: expect.stringContaining(words) }]);
});
