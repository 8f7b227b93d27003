import fc from 'fast-check';
import { expect, test } from 'vitest';
import { diffSources } from '../src/diff/diff.ts';
import { checkSource, explain, formatExplanation, graph } from '../src/index.ts';
import { agent, base, route, runner, sourceOf } from './factories.ts';

const pipeline = (more: string) => `${base}[pipelines.p]\nentry = "a"\n${more}\n`;
const server = (more: string) => `${base}[agents.a.mcp.s]\n${more}\n`;
const scripted = (more: string) =>
  `${base}runner = "s"\n${more}\n[runners.s]\ncommand = ["./s"]\ncost = "none"\n`;
const readers = agent('b', 'access = "read-only"') + agent('c', 'access = "read-only"');

// Each case has one finding, on the line marked "#!".
const errors: [string, string][] = [
  ['Did you mean "timeout"', `${base}timeuot = "5m" #!`],
  ['Did you mean "prompt"', `${runner}[agents.a]\nentry = true\ndescription = "d"\npromt = "p" #!`],
  ['Did you mean "agents"', `${runner}[agent.a] #!\nentry = true\n${route('a', 'a')}`],
  ['Move it to [defaults]', `max_hops = 3 #!\n${base}`],
  ['Did you mean "claude"', `${base}runner = "cluade" #!`],
  ['Did you mean "read-only"', `${base}access = "readonly" #!`],
  ['no agent "constructor"', `${base}[[routes]]\nfrom = "a"\nto = [\n"a",\n"constructor", #!\n]`],
  ['no agent "x"', `routes = [\n{ from = "a", to = "a" },\n{ from = "a", to = "x" }, #!\n]\n${base}`],
  ['no agent "x"', `pipelines.p.description = "d"\npipelines.p.entry = "x" #!\n${base}`],
  ['no agent "x"', pipeline('[pipelines.p.agents.x] #!')],
  ['no pipeline "q"', pipeline('routes_from = "q" #!')],
  ['no way in', `${runner}[agents.a] #!\ndescription = "d"\nprompt = "p"`],
  ['has no entry', `${base}[pipelines.p] #!`],
  ['must be text', `${base}[pipelines.p]\nentry = 5 #!`],
  ['double brackets', `${base}[routes] #!\nfrom = "a"`],
  ['both prompt and prompt_file', `${base}prompt_file = "x.md" #!`],
  ['both timeout and timeout_sec', `${base}timeout = "1m"\ntimeout_sec = 60 #!`],
  ['not a duration', `${base}timeout = "soon" #!`],
  ['must be a duration', `${base}timeout = 60 #!`],
  ['is negative', `${base}[reserve]\nfuel_usd = -1 #!`],
  ['not a finite number', `${base}fuel_usd = nan #!`],
  ['not a finite number', `${base}[reserve]\nfuel_usd = inf #!`],
  ['nothing could start', `${base}fuel_usd = 0 #!`],
  ['nothing could start', `${base}[defaults]\nmax_hops = 0 #!`],
  ['no run could start', `${base}[defaults]\nfuel_floor_usd = 6 #!`],
  ['Did you mean "Europe/Paris"', `${base}[layover]\ntimezone = "Europe/Pari" #!`],
  ['not a host and a port', `${base}[layover]\nhttp_addr = "localhost:99999" #!`],
  ['needs a shell', `${base}[workspace]\nsetup = "npm ci && npm run build" #!`],
  ['needs a shell', pipeline('trigger = { every = "5m", poll = "echo $HOME" } #!')],
  ['not inside the repository', `${base}[workspace]\ncopy = "../.env" #!`],
  ['once a minute', pipeline('trigger = { every = "30s" } #!')],
  ['this has 6', pipeline('trigger = { cron = "0 0 9 * * *" } #!')],
  ['not a cron schedule', pipeline('trigger = { cron = "61 * * * *" } #!')],
  ['never fires', pipeline('trigger = { cron = "0 0 30 2 *" } #!')],
  ['Say when to poll', pipeline('trigger = { poll = ["./p"] } #!')],
  ['Did you mean "every"', pipeline('[pipelines.p.trigger]\nevry = "1h" #!')],
  ['no part of a field', pipeline('trigger.webhook = { secret_from = "S", body = "Fix {issue.number" } #!')],
  ['no part of a field', pipeline('trigger.webhook = { secret_from = "S", topic = "{{issue.id}}" } #!')],
  ['names no field', pipeline('trigger.webhook = { secret_from = "S", key = "issue.number" } #!')],
  ['Two fields touch', pipeline('trigger.webhook = { secret_from = "S", key = "{a}{b}" } #!')],
  ['has no topic', pipeline('trigger.webhook = { secret_from = "S", wake_only = true } #!')],
  ['has no secret_from', pipeline('trigger.webhook = { events = "push" } #!')],
  ['Did you mean "stalled"', `${base}[[notify]]\nurl_from = "U"\non = ["help", "staled"] #!`],
  ["the variable's name, not its value", `${base}[[notify]]\nurl_from = "https://example.com/x" #!`],
  ['spawns and joins', `${base}${readers}${route('a', ['b', 'c'], 'mode = "spawn"\njoin = "any" #!')}`],
  ['differ in approval', `${base}${route('a', 'a')}[[routes]] #!\nfrom = "a"\nto = "a"\napproval = true`],
  ['cannot pass model', scripted('model = "m" #!')],
  ['looks like a credential', server('command = "s"\nenv = { MAX_TOKENS = 5, GITHUB_TOKEN = "x" } #!')],
  ['literal credential', server('url = "https://example.com"\nheaders_from.Authorization = "Bearer x" #!')],
  ["Tower's own", `${base}[agents.a.mcp.layover] #!\ncommand = "s"`],
  ['cannot be a name', `${base}[runners."../x"] #!\ncli = "codex"\n[defaults]\nrunner = "claude"`],
  ['cannot be a name', `${base}[flags.__proto__] #!`],
  [
    'Did you mean "layover_send"',
    `${runner}[agents.a]\nentry = true\ndescription = "d"\nprompt = """\nFirst.\nCall layover_sned. #!\n"""`,
  ],
  ['not valid TOML', `${base}model = sonnet #!`],
  ['Markdown fence', `\`\`\`toml #!\n${base}`],
  ['a NUL', `${base}# \0 #!`],
  ['curly quotes', `${base}model = “sonnet” #!`],
];
const warnings: [string, string][] = [
  ['Nothing reaches', `${base}[agents.b] #!\ndescription = "d"\nprompt = "p"`],
  ['no description', `${runner}[agents.a] #!\nentry = true\nprompt = "p"`],
  [
    'at least 2',
    `${base}[defaults]\nmax_hops = 1\n[agents.b] #!\ndescription = "d"\nprompt = "p"\n${route('a', 'b')}`,
  ],
  [
    'at least 6',
    `${base}${agent('b')}[defaults]\nmax_hops = 5\n${route('a', 'b')}[[routes]] #!\nfrom = "b"\nto = "a"`,
  ],
  ['take turns', `${base}${agent('b')}${agent('c')}[[routes]] #!\nfrom = "a"\nto = ["b", "c"]`],
  ['smaller than the Fuel', `${base}[reserve]\nfuel_usd = 1 #!`],
  ['cannot be read', `${base}runner = "s"\n[runners.s] #!\ncommand = ["./claude-helper"]`],
  ['cannot pass effort', scripted('effort = "high" #!')],
  ['no effect on a server', server('url = "https://example.com/mcp"\nenv = { A = 1 } #!')],
  ['no effect with repo', `${base}[workspace]\nrepo = "git@example.com:a.git"\ncopy = ".env" #!`],
  ['no effect without poll', pipeline('trigger = { every = "5m", poll_timeout = "1m" } #!')],
  ['plain HTTP', server('url = "http://example.com/mcp" #!')],
];
const notes: [string, string][] = [
  ['no effect', `${base}[layover]\nstate_dir = ".state" #!`],
  ['no effect', `${base}[update] #!\ncheck = false`],
];

for (const [severity, cases] of Object.entries({ error: errors, warning: warnings, note: notes })) {
  test.each(cases)(`${severity} %#: %s`, (words, toml) => {
    const { definition, findings } = checkSource(sourceOf(toml, { 'x.md': 'x' }));
    const line = toml.split('\n').findIndex((each) => each.endsWith('#!')) + 1;
    expect(findings).toMatchObject([{ severity, file: 'layover.toml', line }]);
    expect(`${findings[0].cause} ${findings[0].fix}`).toContain(words);
    expect(definition === undefined).toBe(severity === 'error');
  });
}

test('a fault in one table hides none in another', () => {
  const toml = `${base}resident = "yes"\ncolour = 1\n[pipelines.p]\nentry = "b"\ntrigger = { every = "1s" }`;
  expect(checkSource(sourceOf(toml)).findings.map(({ line }) => line)).toEqual([7, 8, 10, 11]);
});

test('warns of a join whose upstream is beyond max_hops', () => {
  const routes = route('a', 'b') + route(['a', 'b'], 'c', 'join = "all"');
  const { findings } = checkSource(sourceOf(`${base}${readers}${routes}[defaults]\nmax_hops = 2`));
  expect(findings).toMatchObject([{ cause: expect.stringContaining('from "b" to this join') }]);
});

test('routes may differ on an edge until one pipeline can use both', () => {
  const routes = route('a', 'a', 'pipelines = "p"') + route('a', 'a', 'pipelines = "q"\napproval = true');
  const toml = `${pipeline('')}${routes}[pipelines.q]\nentry = "a"\n`;
  expect(checkSource(sourceOf(toml)).findings).toEqual([]);
  expect(checkSource(sourceOf(`${toml}routes_from = "p"`)).definition).toBeUndefined();
});

test('a secret pasted in place of a name is not repeated', () => {
  const { findings } = checkSource(sourceOf(`${base}env_from = "sk-live-123"`));
  expect(findings).toHaveLength(1);
  expect(JSON.stringify(findings)).not.toContain('sk-live');
});

test.each([
  ['1 MiB', `#${'x'.repeat(1 << 20)}`],
  ['nested', `${'a.'.repeat(50_000)}a = 1`],
  ['nested', `a = ${'['.repeat(50_000)}`],
  ['NUL', `${base}model = "\\u0000"`],
  ['at most 1000 agents', Array.from({ length: 1001 }, (_, index) => agent(`a${index}`)).join('')],
])('refuses input past a limit: %s', (words, toml) => {
  expect(checkSource(sourceOf(toml)).findings).toMatchObject([{ cause: expect.stringContaining(words) }]);
});

test('any value under any key gives findings or a usable definition', () => {
  const lines = [...errors, ...warnings].map(([, toml]) => toml.split('\n'));
  const values = [
    '0',
    '-1',
    '1e300',
    'nan',
    '""',
    '"a"',
    '"toString"',
    'true',
    '[]',
    '[1]',
    '[[]]',
    '[{}]',
    '{}',
    '{ constructor = 1 }',
    '2020-01-01',
    '99999999999999999999',
  ];
  fc.assert(
    fc.property(
      fc.constantFrom(...lines),
      fc.array(fc.tuple(fc.nat(), fc.constantFrom(...values)), { maxLength: 3 }),
      (toml, edits) => {
        const edited = [...toml];
        for (const [at, value] of edits)
          edited[at % toml.length] = toml[at % toml.length].replace(/= .*/, `= ${value}`);
        const { definition, findings } = checkSource(sourceOf(edited.join('\n')));
        if (!definition)
          return void expect(findings[0]).toMatchObject({
            severity: 'error',
            fix: expect.stringMatching(/\w/),
          });
        const text = formatExplanation(explain(definition)) + graph(definition).mermaid;
        expect(text + JSON.stringify(diffSources(sourceOf(base), definition.source))).not.toMatch(
          /undefined|NaN/,
        );
      },
    ),
    { seed: 1, numRuns: 1500 },
  );
});
