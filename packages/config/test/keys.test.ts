import { expect, test } from 'vitest';
import { checkSource, knownCli, parseDefinition } from '../src/index.ts';
import { agent, base, define, runner, sourceOf } from './factories.ts';

test('fills in every default', () => {
  expect(define(base)).toMatchObject({
    name: 'demo',
    workDir: '/factories/demo/workspace',
    httpAddr: '127.0.0.1:7878',
    retentionMs: 90 * 86_400_000,
    workspace: { keepMs: 2 * 86_400_000 },
    reserve: { limit: 100e6, windowMs: 86_400_000 },
    copilot: { usdPerCredit: 0.01 },
    learnings: {
      provisionalRuns: 20,
      confirmAfter: 3,
      maxChars: 400,
      maxPerRun: 25,
      keepLapsedMs: 14 * 86_400_000,
    },
    defaults: {
      maxHops: 8,
      fuel: 5e6,
      maxRuns: 64,
      timeoutMs: 900_000,
      idleTimeoutMs: 600_000,
      stopGraceMs: 10_000,
      maxRecoveryAttempts: 2,
      recoveryBackoffMs: 30_000,
      maxConcurrentRuns: 4,
      maxSpawnGenerations: 1,
      maxSpawns: 64,
    },
  });
});

test('reads the numeric spelling of durations, and a Reserve of 0 as no limit', () => {
  const { reserve, defaults } = define(
    `${base}[reserve]\nfuel_usd = 0\nwindow_hours = 1.5\n[defaults]\ntimeout_sec = 5`,
  );
  expect([reserve, defaults.timeoutMs]).toEqual([{ limit: null, windowMs: 5_400_000 }, 5000]);
});

test('agents inherit defaults and add to env_from', () => {
  const toml = `${base}env_from = "B"\n[defaults]\nenv_from = ["A?", "B?"]\neffort = "high"\naccess = "read-only"`;
  expect(define(toml).agents.get('a')).toMatchObject({
    effort: 'high',
    access: 'read-only',
    envFrom: [
      { name: 'A', optional: true },
      { name: 'B', optional: false },
    ],
  });
});

test('reads polls and webhooks', () => {
  const { pipelines } = define(`${base}[pipelines.p]
entry = "a"
trigger.every = "5m"
trigger.poll = "gh api issues?state=open --jq '.[] | $x' \\"a b\\""
trigger.webhook = { secret_from = "S", events = "issues", when = { label.name = "bug", action = ["a", "b"] } }`);
  expect(pipelines.get('p')).toMatchObject({
    schedule: { everyMs: 300_000 },
    poll: ['gh', 'api', 'issues?state=open', '--jq', '.[] | $x', 'a b'],
    webhook: { secretFrom: 'S', events: ['issues'], when: { 'label.name': ['bug'], action: ['a', 'b'] } },
  });
});

test.each(['a | b', 'a > b', 'a; b', 'a `b`', 'a $(b)', 'A=1 b', 'rm *.o', 'a\nb', 'a ~/b', 'a "$B"'])(
  'setup refuses %j',
  (setup) => {
    const { findings } = checkSource(sourceOf(`${base}[workspace]\nsetup = ${JSON.stringify(setup)}`));
    expect(findings).toMatchObject([{ cause: expect.stringContaining('needs a shell') }]);
  },
);

test('maps the fields of a new CLI', () => {
  const { runners } = define(`${agent('a', 'entry = true')}[runners.x]
command = ["x"]
cost = { match = { part.type = "usage" }, usd = "cost.total", cumulative = true }
provider_errors = { failed = [{ type = "error" }], request_id = "a.b" }`);
  expect(runners.get('x')).toMatchObject({
    cost: { match: { 'part.type': 'usage' }, usd: 'cost.total', cumulative: true },
    providerErrors: { failed: [{ type: 'error' }], carriedOn: [], requestId: 'a.b' },
  });
});

test.each([
  ['/usr/bin/claude -p', 'claude'],
  ['C:\\npm\\Codex.CMD exec', 'codex'],
  ['npx -y @anthropic-ai/claude-code@latest', 'claude'],
  ['env -u A B=1 node /x/gemini.js', 'gemini'],
  ['node agent.js claude', undefined],
  ['./claude/run', undefined],
])('%s names %s', (command, cli) => {
  expect(knownCli(command.split(' '))).toBe(cli);
});

test.each(['constructor', 'toString', 'code-reviewer_2', 'réviseur', 'v1.2', 'end'])(
  '%s is a name like any other',
  (name) => {
    const { definition, findings } = checkSource(sourceOf(runner + agent(`"${name}"`, 'entry = true')));
    expect([findings, [...definition!.agents.keys()]]).toEqual([[], [name]]);
  },
);

test('a stored version opens although it breaks rules, unless a value is unreadable', () => {
  const old = parseDefinition(
    sourceOf(`${base}retired = 1\n[pipelines.p]\nentry = "a"\nmax_hops = 0\ntrigger = { every = "1s" }`),
  );
  expect(old.pipelines.get('p')).toMatchObject({ maxHops: 0, schedule: { everyMs: 1000 } });
  expect(() => parseDefinition(sourceOf(`${base}timeout = "soon"`))).toThrow('layover.toml:7');
  expect(() => parseDefinition(sourceOf(`${base}fuel_usd = "5"`))).toThrow('must be a number');
});
