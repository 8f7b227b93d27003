import { applyPatch } from 'diff';
import { expect, test } from 'vitest';
import { diffSources } from '../src/diff/diff.ts';
import { dailyLimit, explain, formatExplanation, graph, isDangerous, worstCase } from '../src/index.ts';
import { agent, base, define, route, sourceOf } from './factories.ts';

test.each([
  ['', 100e6, false],
  ['fuel_usd = 1000', 1000e6, false],
  ['window = "1h"', 2400e6, true],
  ['window = "5h"', 500e6, false],
  ['fuel_usd = 2000\nwindow = "7d"', 2000e6, true],
  ['fuel_usd = 0', null, true],
])('the daily limit of a Reserve with %j', (keys, limit, dangerous) => {
  const definition = define(`${base}[reserve]\n${keys}`);
  expect([dailyLimit(definition), isDangerous(definition)]).toEqual([limit, dangerous]);
});

test('a factory of free agents is never dangerous', () => {
  const free = define(
    `${base.replace('cli = "claude"', 'command = ["./s"]\ncost = "none"')}[reserve]\nfuel_usd = 0`,
  );
  expect([isDangerous(free), worstCase(free).triggers[0].cost]).toEqual([false, 0]);
});

test('the worst case counts spawns and ticks', () => {
  const { triggers, day } = worstCase(
    define(`${base}${agent('b', 'fuel_usd = 2')}${route('a', 'b', 'mode = "spawn"\npipelines = "p"')}
[defaults]\nmax_spawns = 3\nmax_runs = 10\n[pipelines.p]\nentry = "a"\ntrigger = { cron = "0,30 9-10 * * 1" }`),
  );
  expect(triggers).toMatchObject([
    { name: 'p', runs: 40, cost: 11e6, ticksPerDay: 4 },
    { name: 'a', runs: 10, cost: 5e6, withLayovers: { runs: 40, cost: 20e6 } },
  ]);
  expect(day).toEqual({ limit: 100e6, scheduledRuns: 160, scheduledCost: 44e6 });
});

test('explain begins with what is executed, and says which runners only timeout bounds', () => {
  const toml = `${base}runner = "s"\nargs = "--yolo"\n[runners.s]\ncommand = ["sh", "-c", "a\\nb"]\n[workspace]\nsetup = "npm ci"`;
  const [runners, others] = formatExplanation(explain(define(toml))).split('\n\n');
  expect(runners).toMatch(/sh -c "a\\nb"\n.*only timeout bounds/);
  expect(others).toMatch(/npm ci\n.*--yolo/);
});

test.each([
  ['cli = "gemini"', '', 'live'],
  ['command = ["gemini", "-o", "stream-json"]', '', 'at_end'],
  ['command = ["gemini"]', '', 'unreadable'],
  ['command = ["./wrapper"]\ncost = "gemini"', '', 'at_end'],
  ['command = ["./wrapper"]\ncost = "claude"', '', 'live'],
  ['command = ["npx", "claude", "-p", "--output-format=stream-json"]', '', 'live'],
  ['command = ["claude", "-p"]', 'args = ["--output-format", "json"]', 'at_end'],
  ['command = ["claude", "-p"]', '', 'unreadable'],
  ['command = ["codex", "exec", "--json"]', '', 'live'],
  ['command = ["codex", "exec", "--json", "--ephemeral"]', '', 'at_end'],
  ['cli = "codex"', '[pipelines.p]\nentry = "a"\n[pipelines.p.agents.a]\nargs = "--ephemeral"', 'at_end'],
  ['command = ["opencode", "run"]', '', 'unreadable'],
])('explain judges the metering of %s by its arguments (%s)', (runner, more, metering) => {
  const { runners } = explain(define(`${base}runner = "s"\n${more}\n[runners.s]\n${runner}`));
  expect(runners.find(({ name }) => name === 's')).toMatchObject({ metering });
});

test('the graph keeps text out of Mermaid syntax', () => {
  const toml = `${base}${agent('end')}${route('a', 'end', 'mode = "spawn"\napproval = true')}[pipelines.a]\nentry = "a"\ntrigger.cron = "*/5 * * * *"`;
  const { mermaid, edges } = graph(define(toml));
  expect(mermaid.split('\n')).toEqual([
    'flowchart LR',
    '  n0(["a<br/>cron #42;#47;5 #42; #42; #42; #42;"])',
    '  n1[["a"]]',
    '  n2["end"]',
    '  n0 ==> n1',
    '  n1 -.->|"spawn<br/>approval"| n2',
  ]);
  expect(edges).toMatchObject([
    { from: 'pipeline:a', to: 'agent:a' },
    { to: 'agent:end', route: 0 },
  ]);
});

const changes = (before: string, after: string) =>
  diffSources(sourceOf(base + before), sourceOf(base + after)).changes;

test.each([
  ['', 'args = "--yolo"', true],
  ['args = "--safe"', '', true],
  ['', 'env_from = "AWS_KEY"', true],
  ['', 'mcp.s.command = "s"', true],
  ['access = "read-only"', '', true],
  ['', 'access = "read-only"', false],
  ['', 'fuel_usd = 6', true],
  ['', 'fuel_usd = 4', false],
  ['fuel_usd = 4', '', true],
  ['', '[reserve]\nfuel_usd = 0', true],
  ['', '[reserve]\nwindow = "1h"', true],
  ['', '[workspace]\nsetup = "x"', true],
  ['', route('a', 'a'), true],
  [route('a', 'a'), '', false],
  [route('a', 'a', 'approval = true'), route('a', 'a'), true],
  ['', 'model = "m"', false],
])('from %j to %j is risky: %s', (before, after, risky) => {
  expect(changes(before, after)).toMatchObject([{ risky }]);
});

test('spelling and order are no change, and risky changes come first', () => {
  expect(
    changes(
      `timeout = "1m"\n${route('a', ['a', 'b'])}`,
      `timeout_sec = 60\n${route('a', 'b')}${route('a', 'a')}`,
    ),
  ).toEqual([]);
  expect(changes('', 'model = "m"\nargs = "-x"').map(({ summary }) => summary)).toEqual([
    'agent a: args set to -x',
    'agent a: model set to m',
  ]);
});

test.each([3, 3000])('the text diff of a prompt of %i lines applies', (length) => {
  const [before, after] = ['x', 'y'].map((word) =>
    Array.from({ length }, (_, line) => word + line).join('\n'),
  );
  const diff = diffSources(sourceOf(base, { 'a.md': before }), sourceOf(base, { 'a.md': after }));
  expect(diff.changes).toMatchObject([{ summary: 'prompt prompts/a.md changed' }]);
  expect(applyPatch(before, diff.text)).toBe(after);
});
