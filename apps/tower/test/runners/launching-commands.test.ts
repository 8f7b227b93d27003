import { expect, test } from 'vitest';
import { launchFor } from '../../src/runners/index.ts';
import { request } from './support.ts';

const launch = (command, agent = '', runner = '', more = {}) =>
  launchFor(request(`command = ${JSON.stringify(command)}\n${runner}`, agent, more));

test('placeholders are filled, and only the files that they name are written', () => {
  const agent = 'model = "m"\neffort = "high"\ncontext = "big"\nargs = ["-x", "a b"]';
  const all = launch(
    ['{dir}/go', '{name}', '{model}:{effort}', '{args}', '{context}', '{prompt}', '{payload}'],
    agent,
  );
  expect(all.command).toBe('/factory/go');
  expect(all.args).toEqual(['coder', 'm:high', '-x', 'a b', 'big', '/run/prompt.md', '/run/payload.md']);
  expect(all.files).toEqual({ 'prompt.md': 'Code.', 'payload.md': 'You are coder.' });
  expect(launch(['go'])).toMatchObject({
    files: {},
    stdin: 'You are coder.',
    env: { LAYOVER_TOKEN: 'the-run-token' },
  });
});

test.each([
  [['--model', '{model}', '-v'], ['-v']],
  [['-v', '--model={model}'], ['-v']],
  [
    ['-c', 'effort={effort}', '-c', 'x=1'],
    ['-c', 'x=1'],
  ],
  [['--who', '{name}/{model}'], []],
  [['--x=1', '{model}'], ['--x=1']],
  [['run', '{model}'], ['run']],
  [['--', '{model}'], ['--']],
  [
    ['-v', '{args}', '-q', '{mcp}'],
    ['-v', '-q'],
  ],
  [['{"a":{other}}'], ['{"a":{other}}']],
  [
    ['-c', 'cd ${dir} && ${model} ${args}'],
    ['-c', 'cd ${dir} && ${model} ${args}'],
  ],
])('with no values, %j becomes %j', (template, args) => {
  expect(launch(['go', ...template]).args).toEqual(args);
});

test('what is put in is never expanded again', () => {
  const { args, files } = launch(['go', '{model}', '{args}'], 'model = "{name}$&"\nargs = ["{prompt}"]');
  expect(args).toEqual(['{name}$&', '{prompt}']);
  expect(files).toEqual({});
});

test('arguments and MCP options with no place of their own go before a closing dash', () => {
  const { args } = launch(['go', '-'], 'args = ["-x"]', 'mcp = { flag = "--mcp", prefix = "@" }');
  expect(args).toEqual(['--mcp', '@/run/mcp.json', '-x', '-']);
});

test('a command that cannot be made says why', () => {
  expect(() => launch(['{model}'])).toThrow(/starts with \{model\}, which has no value for coder/);
  expect(() => launch(['sh', '-c', 'go {args}'])).toThrow(/make it an argument of its own/);
});

test('a script gets its payload untouched, and a known CLI gets it as plain text', () => {
  const more = { payload: '/clear @a' };
  expect(launch(['go'], '', '', more).stdin).toBe('/clear @a');
  expect(launch(['npx', 'claude'], '', '', more).stdin).toBe('Your task:\n\n/clear @a');
  const gemini = launch(['gemini', '{payload}'], '', '', more);
  expect(gemini.stdin).toMatch(/^For transport.*\n\n\/clear \\@a$/);
  expect(gemini.files['payload.md']).toBe(gemini.stdin);
});
