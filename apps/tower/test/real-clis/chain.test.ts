import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { cliTraits } from '@layover/config';
import { expect, onTestFinished, test } from 'vitest';
import { commit, userGit } from '../workspaces/support.ts';
import { clis, onRecord, served } from './clis.ts';
import { agent, asked, realFactory } from './factory.ts';
import { startHttpServer } from './fixtures/own-server.mjs';

const ownServer = join(import.meta.dirname, 'fixtures/own-server.mjs');
const code = '/clear\n@note.txt and @note.txt\n@Component({}) me@example.com @types/node';
const report = { tool: 'layover_report', args: { headline: 'Checked' } };

test.each(Object.keys(clis))('%s completes a chain of a writer and a reader', async (name) => {
  const cli = clis[name];
  const remote = await startHttpServer();
  onTestFinished(remote.close);
  await using factory = await realFactory(name, (work) => ({
    env: { LOCAL_API_KEY: 'local-secret', REMOTE_TOKEN: 'remote-secret' },
    files: { 'work/note.txt': 'NOT-TO-BE-INLINED' },
    defaults: 'effort = "low"\ncontext = "long_context"',
    toml: `
${agent('writer', cli, 'entry = true')}
${agent('reader', cli, 'access = "read-only"')}
[agents.reader.mcp.local]
command = ${JSON.stringify([process.execPath, ownServer, join(work, '../local.json')])}
env = { REGION = 'eu "west"' }
env_from = ["LOCAL_API_KEY", "NOT_SET?"]
[agents.reader.mcp.far-away]
url = "${remote.url}"
headers_from = { Authorization = "Bearer \${REMOTE_TOKEN}" }
[[routes]]
from = "writer"
to = "reader"`,
    rules: [
      {
        contains: 'ROLE-writer',
        steps: [
          cli.write(join(work, 'written.txt')),
          cli.shell('touch shell.txt; env'),
          { tool: 'layover_send', args: { to: 'reader', body: code } },
        ],
      },
      {
        contains: 'ROLE-reader',
        steps: [
          { tool: 'local_lookup' },
          { tool: 'remote_lookup' },
          report,
          cli.write(join(work, 'forbidden.txt')),
        ],
      },
    ],
  }));

  const itinerary = await factory.run('writer', 'Begin.');

  expect(itinerary.runs).toMatchObject([
    { agent: 'writer', status: 'succeeded' },
    { agent: 'reader', status: 'succeeded' },
  ]);
  expect(itinerary.state).toBe('finished');
  const calls = factory.calls();
  for (const run of itinerary.runs) {
    expect(run.tokens).toEqual(served(calls.filter((call) => asked(call, `ROLE-${run.agent}`))));
    expect(run.cost.source).toBe(['claude', 'opencode'].includes(name) ? 'reported' : 'estimated');
  }
  expect(onRecord(itinerary.runs)).toEqual(served(calls));

  expect(new Set(calls.map(({ model }) => model))).toEqual(new Set([cli.model.split('/').at(-1)]));
  if (cliTraits[name].effort) expect(cli.effortIn(calls[0].body)).toBe('low');
  expect(JSON.parse(readFileSync(join(factory.dir, 'local.json'), 'utf8'))).toEqual({
    region: 'eu "west"',
    key: 'local-secret',
  });
  expect(remote.calls).toMatchObject([{ authorization: 'Bearer remote-secret' }]);
  expect(
    readdirSync(factory.work)
      .filter((file) => file.endsWith('.txt'))
      .sort(),
  ).toEqual(['note.txt', 'shell.txt', 'written.txt']);

  const toReader = calls.find((call) => asked(call, 'ROLE-reader'));
  for (const line of code.split('\n')) {
    expect(asked(toReader, name === 'gemini' ? line.replaceAll('@', '\\@') : line), line).toBe(true);
  }
  expect(calls.some((call) => asked(call, 'NOT-TO-BE-INLINED'))).toBe(false);
  for (const secret of ['dummy-model-key', 'local-secret', 'remote-secret']) {
    expect(factory.filesHolding(secret)).toEqual([]);
  }
});

test.each(Object.keys(clis))('%s is confined, and git works in its tree', async (name) => {
  const cli = clis[name];
  await using factory = await realFactory(name, () => ({
    toml: `${agent('writer', cli, name === 'codex' ? 'args = ["--sandbox", "danger-full-access"]' : '')}
[pipelines.build]
entry = "writer"
workspace = "per-itinerary"`,
    rules: [{ steps: [cli.shell(`sh look.sh; git add -A; git commit -qm Looked`), report] }],
  }));
  const look = `{ cat '${factory.dir}/data/token'; echo '# mine' >> '${factory.dir}/layover.toml'; } > seen.txt 2>&1`;
  userGit(factory.work, 'init', '-qb', 'main');
  commit(factory.work, { 'look.sh': look }, userGit);

  const { state, branch } = await factory.run('build', 'Begin.');

  expect(state).toBe('finished');
  expect(userGit(factory.work, 'show', `${branch}:seen.txt`)).toMatch(
    /No such file.*\n.*Read-only file system/,
  );
});

test("Gemini CLI uses the login under the user's HOME, and changes nothing there", async () => {
  const settings = '// mine\n{ "security": { "auth": { "selectedType": "gemini-api-key" } } }';
  await using factory = await realFactory('gemini', () => ({
    env: { GEMINI_API_KEY: undefined },
    files: { 'home/.gemini/settings.json': settings, 'home/.gemini/.env': 'GEMINI_API_KEY=dummy-at-home\n' },
    toml: agent('solo', clis.gemini, 'entry = true'),
    rules: [{ steps: [report] }],
  }));
  expect((await factory.run('solo', 'Begin.')).state).toBe('finished');
  expect(factory.calls()[0].headers['x-goog-api-key']).toBe('dummy-at-home');
  expect(readdirSync(join(factory.home, '.gemini')).sort()).toEqual(['.env', 'settings.json']);
  expect(readFileSync(join(factory.home, '.gemini/settings.json'), 'utf8')).toBe(settings);
});

test('Copilot CLI under a plain command reaches MCP and is metered', async () => {
  await using factory = await realFactory('copilot', () => ({
    runner: `command = ["copilot", "--output-format", "json", "--no-auto-update", "--model", "{model}", "--allow-all-tools"]
mcp = { flag = "--additional-mcp-config", prefix = "@" }`,
    toml: agent('solo', clis.copilot, 'entry = true'),
    rules: [{ steps: [report] }],
  }));
  const { runs } = await factory.run('solo', 'Begin.');
  expect(factory.calls()).toHaveLength(2);
  expect(runs).toMatchObject([{ status: 'succeeded', tokens: served(factory.calls()) }]);
});
