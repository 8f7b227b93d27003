import { cpSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { launchFor, messagesFor, writeRunFiles } from '../../src/runners/index.ts';
import { totalOf } from '../../src/runners/tokens.ts';
import { after, factory, request, scratch, tokens } from './support.ts';

const folder = join(import.meta.dirname, '../fixtures/clis');
const recorded = (name) => join(folder, 'transcripts', name);
const cases = Object.entries<any>(
  JSON.parse(readFileSync(join(folder, 'expected.json'), 'utf8')).transcripts,
);
const linesOf = (name) => readFileSync(recorded(name), 'utf8').split('\n');

// The first pattern that fits a case's name gives its verdict.
const verdicts: [RegExp, string][] = [
  // Gemini prints no sign of withheld tools. Its launch rules that out instead: see launching-presets.test.ts.
  [/gemini-tool-not-approved/, 'succeeded'],
  [/-mcp-|tool-not-approved/, 'no_tools'],
  [/codex-usage-limit|model-429|model-down/, 'service_busy'],
  [/usage-limit|model-401/, 'service_refused'],
  [/budget/, 'over_budget'],
  [/sigterm|sigint|rollout|max-turns|slash-prompt|opencode-model-unknown/, 'failed'],
  [/./, 'succeeded'],
];

// These were recorded with flags that the presets do not use, or without the session file that the presets read.
const lessThanServed = {
  'claude-sigterm.jsonl': tokens(1000, 1, 200, 50),
  'codex-subagent.jsonl': tokens(4000, 120, 2400),
  'opencode-title-call.jsonl': tokens(2500, 75, 1300, 120),
  'codex-model-429.jsonl': tokens(0),
  'codex-usage-limit.jsonl': tokens(0),
  'codex-sigterm.jsonl': tokens(0),
  'codex-sigint.jsonl': tokens(0),
  'copilot-sigterm.jsonl': tokens(0),
  'gemini-sigterm.jsonl': tokens(0),
  'gemini-sigint.jsonl': tokens(0),
};

/** Lays out a run's folder and the CLI's own files as the recorded run left them. */
async function runFolderFor(name, { cli, usageFile }) {
  const home = scratch();
  const runDir = join(home, 'run');
  await writeRunFiles(launchFor(request(`cli = "${cli}"`, '', { runDir, env: { HOME: home } })), runDir);
  if (usageFile && cli === 'copilot') cpSync(recorded(usageFile), join(runDir, 'scratch/usage.json'));
  if (usageFile && cli === 'codex') {
    const day = join(home, '.codex/sessions/2027/01/02');
    mkdirSync(day, { recursive: true });
    const thread = JSON.parse(linesOf(name)[0]).thread_id;
    const record = JSON.stringify(JSON.parse(readFileSync(recorded(usageFile), 'utf8')));
    writeFileSync(join(day, `rollout-2027-01-02T09-17-34-${thread}.jsonl`), `${record}\n`);
  }
  return runDir;
}

test.each(cases)('%s', async (name, run) => {
  const reader = after(`cli = "${run.cli}"`, linesOf(name), await runFolderFor(name, run));
  await reader.poll?.();

  const verdict = reader.verdict({ code: run.exitCode, signal: run.signal }, !name.includes('-mcp-'));
  expect(verdict.kind).toBe(verdicts.find(([pattern]) => pattern.test(name))![1]);
  expect(verdict.detail).toMatch(/^[A-Z].*[.…]$/);

  const { input, output, cacheRead, cacheWrite } = run.served;
  const usage = reader.usage();
  expect(totalOf(usage.tokensByModel)).toEqual(
    lessThanServed[name] ?? { input, output, cacheRead, cacheWrite },
  );
  const dollars = name === 'claude-model-unknown.jsonl' ? usage.guessedUsd : usage.usd;
  if (run.printedCostUsd !== null) expect(dollars).toBeCloseTo(run.printedCostUsd, 9);
  else if (run.served.calls > 0) expect(dollars).toBeUndefined();

  const { runner } = factory(`cli = "${run.cli}"`).agent;
  expect(
    linesOf(name).flatMap((line) => messagesFor(runner, line).filter(({ kind }) => kind === 'raw')),
  ).toEqual([]);
});

test.each(['claude', 'codex', 'copilot', 'gemini', 'opencode'])(
  'a run of %s reads as a conversation',
  (cli) => {
    const { runner } = factory(`cli = "${cli}"`).agent;
    const messages = linesOf(`${cli}-success.jsonl`).flatMap((line) => messagesFor(runner, line));
    const [call, result, answer] = messages.slice(-3) as any;
    expect(call).toMatchObject({ kind: 'tool_call', input: '{"to":"bob","body":"hello"}' });
    expect(call.name).toMatch(/layover_send$/);
    expect(result).toEqual({ kind: 'tool_result', id: call.id, text: 'queued', failed: false });
    expect(answer).toEqual({ kind: 'text', text: 'Done.' });
    expect(messagesFor(runner, '{"type":"new"}')).toEqual([{ kind: 'raw', text: '{"type":"new"}' }]);
    expect(messagesFor(runner, 'warning: x')).toEqual([{ kind: 'raw', text: 'warning: x' }]);
  },
);

test.each(['claude', 'codex', 'copilot', 'gemini', 'opencode'])(
  '%s is finished only at its last line',
  (cli) => {
    const lines = linesOf(`${cli}-success.jsonl`).filter(Boolean);
    const states = lines.map((_, index) => after(`cli = "${cli}"`, lines.slice(0, index + 1)));
    expect(states.findIndex((reader) => reader.finished())).toBe(lines.length - 1);
    expect(states.some((reader) => reader.inToolCall())).toBe(true);
    expect(states.at(-1)!.inToolCall()).toBe(false);
    expect(states.at(-1)!.verdict({ code: null, signal: 'SIGKILL' }, true).kind).toBe('succeeded');
    expect(states.at(-2)!.verdict({ code: 0, signal: null }, true).kind).toBe('failed');
  },
);

test('Claude Code that goes back to work after a result is not finished, and its spend goes on', () => {
  const lines = linesOf('claude-subagent.jsonl').filter(Boolean);
  const reader = after('cli = "claude"', lines.slice(0, -1));
  expect(reader.finished()).toBe(false);
  expect(reader.usage().usd).toBeUndefined();
  expect(reader.usage().partialUsd).toBe(0.0131625);
  expect(totalOf(reader.usage().tokensByModel).input).toBe(5000);
});

test.each(['codex', 'opencode', 'claude'])('a run of %s that was turned away at once cost nothing', (cli) => {
  expect(after(`cli = "${cli}"`, linesOf(`${cli}-model-401.jsonl`)).usage().usd).toBe(0);
});
