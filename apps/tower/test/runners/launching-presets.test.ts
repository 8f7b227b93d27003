import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { cliNames, cliTraits } from '@layover/config';
import { expect, test } from 'vitest';
import { launchFor, removeScratch, writeRunFiles } from '../../src/runners/index.ts';
import { request, scratch } from './support.ts';

const servers = `
[agents.coder.mcp.local]
command = ["serve", "--stdio"]
env = { REGION = "eu" }
env_from = ["LOCAL_KEY", "ABSENT?"]
[agents.coder.mcp.remote]
url = "https://mcp.example.com/"
headers_from = { Authorization = "Bearer \${REMOTE_KEY}" }`;
const env = {
  HOME: '/no/such/home',
  LAYOVER_TOKEN: 'secret-1',
  LOCAL_KEY: 'secret-2',
  REMOTE_KEY: 'secret-3',
};
const runners = [
  ...cliNames.map((cli) => `cli = "${cli}"`),
  ...['claude_json', 'codex_toml'].map(
    (format) => `command = ["go"]\nmcp = { flag = "-m", format = "${format}" }`,
  ),
];

test.each(runners)('%s names every MCP server and no secret', (runner) => {
  const launch = launchFor(request(runner, servers, { env }));
  const written = JSON.stringify([launch.args, launch.files, launch.env.OPENCODE_CONFIG_CONTENT]);
  for (const text of [
    '127.0.0.1:7878/mcp',
    'LAYOVER_TOKEN',
    '--stdio',
    'REGION',
    'LOCAL_KEY',
    'mcp.example.com',
  ]) {
    expect(written).toContain(text);
  }
  expect(written).not.toMatch(/secret-|ABSENT/);
  expect(() => launchFor(request(runner, servers))).toThrow(/remote of coder needs REMOTE_KEY/);
});

test.each(cliNames)('the traits of %s say what its launch carries', (cli) => {
  const { args, command } = launchFor(
    request(`cli = "${cli}"`, 'model = "M1"\neffort = "E1"\ncontext = "C1"'),
  );
  expect(command).toBe(cli);
  expect(args).toContain('M1');
  expect({ effort: /E1/.test(`${args}`), context: /C1/.test(`${args}`) }).toEqual({
    effort: cliTraits[cli].effort,
    context: cliTraits[cli].context,
  });
});

test('Claude Code is given what is left to spend', () => {
  expect(launchFor(request('cli = "claude"', '', { budget: 1_250_000 })).args.join(' ')).toContain(
    '--max-budget-usd 1.250000',
  );
});

test("a user's own sandbox or approval mode replaces the preset's", () => {
  const codex = launchFor(request('cli = "codex"\nargs = ["--sandbox=danger-full-access"]')).args;
  expect(codex).not.toContain('-s');
  expect(codex.slice(-2)).toEqual(['--sandbox=danger-full-access', '-']);
  expect(launchFor(request('cli = "gemini"', 'args = ["--approval-mode", "auto_edit"]')).args).not.toContain(
    'yolo',
  );
});

test('Gemini CLI is not started in the mode that silently withholds its tools', () => {
  expect(() => launchFor(request('cli = "gemini"', 'args = ["--approval-mode", "plan"]'))).toThrow(
    /plan mode/,
  );
});

test("Gemini CLI keeps the user's login, of which nothing is copied, changed or removed", async () => {
  const home = scratch();
  const own = join(home, '.gemini');
  const settings = `\uFEFF// mine\r\n{"security":{"auth":{"selectedType":"oauth-personal"}},"mcpServers":{"x":{"env":{"K":"secret"}}}}`;
  mkdirSync(join(own, 'skills'), { recursive: true });
  writeFileSync(join(own, 'skills', 'one.md'), '');
  writeFileSync(join(own, 'settings.json'), settings);
  writeFileSync(join(own, 'oauth_creds.json'), 'secret');
  const runDir = scratch();
  const launch = launchFor(request('cli = "gemini"', '', { runDir, env: { HOME: home } }));
  await writeRunFiles(launch, runDir);

  const seen = (name) => readFileSync(join(launch.env.GEMINI_CLI_HOME, '.gemini', name), 'utf8');
  expect(JSON.parse(seen('settings.json')).security.auth.selectedType).toBe('oauth-personal');
  expect(seen('oauth_creds.json')).toBe('secret');
  expect(JSON.stringify(launch.files)).not.toContain('secret');

  await removeScratch(runDir);
  expect(existsSync(launch.env.GEMINI_CLI_HOME)).toBe(false);
  expect(readdirSync(own, { recursive: true }).length).toBe(4);
  expect(readFileSync(join(own, 'settings.json'), 'utf8')).toBe(settings);

  writeFileSync(join(own, 'settings.json'), '{"key": secret}');
  expect(() => launchFor(request('cli = "gemini"', '', { env: { HOME: home } }))).toThrow(
    /not valid JSON\. Correct/,
  );
});
