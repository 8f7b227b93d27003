import { appendFileSync, mkdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { cliNames } from '@layover/config';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { launchFor, messagesFor, writeRunFiles } from '../../src/runners/index.ts';
import { totalOf } from '../../src/runners/tokens.ts';
import { judgeModelError, resetTimeIn } from '../../src/runners/trouble.ts';
import { after, exit, factory, request, scratch, tokens } from './support.ts';

test('a free script succeeds by exiting 0, and fails with its last words', () => {
  const reader = after('command = ["go"]\ncost = "none"', ['hello']);
  expect(reader.verdict(exit(0), false).kind).toBe('succeeded');
  reader.read('no such file', 'stderr');
  expect(reader.verdict(exit(3), true)).toEqual({
    kind: 'failed',
    detail: 'The command exited with code 3. It last said: no such file.',
  });
  expect(messagesFor(factory('command = ["go"]').agent.runner, '{"a":1}')).toEqual([
    { kind: 'text', text: '{"a":1}' },
  ]);
});

test('Claude Code whose settings hide the Layover tools had no tools', () => {
  const init = {
    type: 'system',
    subtype: 'init',
    tools: ['Read'],
    mcp_servers: [{ name: 'layover', status: 'connected' }],
  };
  const reader = after('cli = "claude"', [init, { type: 'result', subtype: 'success' }]);
  expect(reader.verdict(exit(0), true).kind).toBe('no_tools');
});

describe('a cost table', () => {
  const table = (more = '') =>
    `command = ["go"]\ncost = { match = { type = "usage" }, usd = "cost.total", input = "tokens.in"${more} }`;
  const line = (total, count = 10) => ({ type: 'usage', cost: { total }, tokens: { in: count } });

  test('adds up the lines that match', () => {
    const usage = after(table(), [line(0.25), 'text', { ...line(9), type: 'other' }, line('0.5')]).usage();
    expect([usage.usd, totalOf(usage.tokensByModel)]).toEqual([0.75, tokens(20)]);
  });

  test('does not add up running totals', () => {
    const usage = after(table(', cumulative = true'), [line(0.25), line(0.5, 30), line(0.5, 30)]).usage();
    expect([usage.usd, totalOf(usage.tokensByModel)]).toEqual([0.5, tokens(30)]);
  });

  test.each([-1, 'NaN', 'Infinity', null, ''])('lets the figure %j take nothing back', (bad) => {
    const usage = after(table(), [line(1), line(bad, -5), line(1)]).usage();
    expect([usage.usd, usage.partialUsd, totalOf(usage.tokensByModel)]).toEqual([Number.NaN, 2, tokens(20)]);
  });
});

describe('a table of provider errors', () => {
  const table = `command = ["go"]
provider_errors = { failed = [{ type = "error" }], carried_on = [{ type = "answer" }], request_id = "meta.id" }`;
  const error = { type: 'error', meta: { id: 'req-7' } };

  test('finds an outage, also behind exit code 0, and names the request', () => {
    const verdict = after(table, [error]).verdict(exit(0), true);
    expect(verdict).toMatchObject({
      kind: 'service_busy',
      detail: expect.stringMatching(/Request id: req-7\.$/),
    });
  });

  test('tells a bad key from an outage', () => {
    expect(after(table, [{ ...error, status: 401 }]).verdict(exit(1), true).kind).toBe('service_refused');
  });

  test('forgets an error that the CLI got over', () => {
    const reader = after(table, [error, { type: 'answer' }]);
    expect([reader.verdict(exit(0), true).kind, reader.verdict(exit(1), true).kind]).toEqual([
      'succeeded',
      'failed',
    ]);
  });
});

test.each([
  [529, 'Overloaded', 'service_busy'],
  [429, 'Rate limit reached for this API key', 'service_busy'],
  [429, 'You exceeded your current quota. Please retry in 23.5s.', 'service_busy'],
  [429, 'You exceeded your current quota, please check your plan and billing details.', 'service_refused'],
  [400, 'API key not valid.', 'service_refused'],
  [400, 'Prompt is too long', 'failed'],
  [404, 'That model is unavailable', 'failed'],
  [undefined, 'API Error: Unable to connect to API', 'service_busy'],
  [undefined, 'Not logged in · Please run /login', 'service_refused'],
])('status %s with "%s" is %s', (status, message, kind) => {
  expect(judgeModelError({ status, message }).kind).toBe(kind);
});

test.each([
  ['Try again at 2:26 PM.', new Date(2027, 0, 2, 14, 27)],
  ['Try again at 12:05 AM.', new Date(2027, 0, 3, 0, 6)],
  ['Try again at Jan 5th, 2027 3:10 PM.', new Date(2027, 0, 5, 15, 11)],
  ["You've hit your limit · resets 3pm", new Date(2027, 0, 2, 15, 1)],
  ['Please retry in 23.5s.', new Date(2027, 0, 2, 10, 0, 23, 500)],
  ['Try again in 2 hours 5 minutes. See the 3 docs.', new Date(2027, 0, 2, 12, 5)],
  ['Your quota will reset after 1h2m3s.', new Date(2027, 0, 2, 11, 2, 3)],
  ['Please try again later.', undefined],
])('the reset time in "%s"', (message, time) => {
  expect(resetTimeIn(message, new Date(2027, 0, 2, 10).getTime())).toBe(time?.getTime());
});

test('a session file is followed as it grows, by a reader that knows only the run folder', async () => {
  const runDir = scratch();
  await writeRunFiles(
    launchFor(request('cli = "copilot"', '', { runDir, env: { HOME: scratch() } })),
    runDir,
  );
  const file = readFileSync(join(runDir, 'usage-source.txt'), 'utf8');
  const reader = after('cli = "copilot"', [], runDir);
  const inputAfter = async (text) => {
    appendFileSync(file, text);
    await Promise.all([reader.poll!(), reader.poll!()]);
    return totalOf(reader.usage().tokensByModel).input;
  };
  await reader.poll!();
  mkdirSync(dirname(file), { recursive: true });
  const usage = { model: 'm', inputTokens: 30, cacheReadTokens: 20, copilotUsage: { totalNanoAiu: 1.5e9 } };
  const record = JSON.stringify({ type: 'session.usage_record', data: { usage } });

  expect(await inputAfter(`${record}\n${record.slice(0, 50)}`)).toBe(10);
  expect(await inputAfter(`${record.slice(50)}\n`)).toBe(20);
  expect(await inputAfter(`${'x'.repeat(5_000_000)}\n${record}\n`)).toBe(30);
  expect(reader.usage().credits).toBe(4.5);
});

test.each(cliNames)('no damage to the lines of %s makes its reader throw or miscount', (cli) => {
  const file = join(import.meta.dirname, `../fixtures/clis/transcripts/${cli}-success.jsonl`);
  const lines = readFileSync(file, 'utf8').trim().split('\n');
  const { runner } = factory(`cli = "${cli}"`).agent;
  const damage = fc.infiniteStream(fc.option(fc.tuple(fc.jsonValue({ maxDepth: 1 })), { freq: 2 }));
  const property = fc.property(damage, fc.integer({ min: 2, max: 9 }), (values, every) => {
    let count = 0;
    const spoil = (_, value) => (++count % every === 0 ? (values.next().value ?? [value])[0] : value);
    const damaged = lines.map((line) => JSON.stringify(JSON.parse(line, spoil)));
    const reader = after(`cli = "${cli}"`, damaged);
    for (const line of damaged) messagesFor(runner, line);
    expect(reader.verdict(exit(1), true).kind).not.toBe('succeeded');
    for (const value of Object.values(totalOf(reader.usage().tokensByModel)))
      expect(value).toBeGreaterThanOrEqual(0);
  });
  fc.assert(property, { seed: 1, numRuns: 60 });
});
