import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { routes, tomlOf } from '../support/tower.ts';
import { sandbox } from './support.ts';

const trap = `["node", "-e", "require('fs').writeFileSync(process.env.HOME + '/executed', '')"]`;
const runners = `[runners.free]\ncommand = ${trap}`;

async function rehearse(sketch, scenario: string) {
  using box = sandbox({ 'layover.toml': tomlOf(sketch, runners), 'scenario.toml': scenario });
  const { stdout, exitCode } = await box.layover(['rehearse', 'main', '--scenario=scenario.toml', '--json'], {
    DATABASE_URL: 'not a database',
    LAYOVER_DATA_DIR: box.home,
  });
  expect([readdirSync(box.home), readdirSync(box.tmp)]).toEqual([[], []]);
  expect(readdirSync(box.dir).sort()).toEqual(['home', 'layover.toml', 'scenario.toml', 'tmp']);
  return { ...JSON.parse(stdout), exitCode };
}

test('days of back-off, timeouts and Layovers pass at once, and nothing of the factory is executed', async () => {
  const result = await rehearse(
    {
      defaults: 'recovery_backoff = "1h"\nmax_hops = 20\nenv_from = "UNSET_SECRET"',
      agents: { a: `[agents.a.mcp.own]\ncommand = ${trap}`, b: 'timeout = "3h"', c: '' },
      rest: `[workspace]\nsetup = ${trap}\n[reserve]\nfuel_usd = 0\n[[notify]]\nurl_from = "UNSET_URL"
[pipelines.main]\nentry = "a"\ntrigger = { every = "1m", poll = ${trap} }
[pipelines.ticking]\nentry = "c"\ntrigger = { every = "1m" }
[pipelines.collect]\nresumes = true\ntrigger = { every = "1h" }
${routes('a -> b', 'a -> c; approval = true')}`,
    },
    `reply = "Go on"
[[runs.a]]\nexit = 3
[[runs.a]]\nhelp = "Which account?"
[[runs.a]]\nsend = "b"
[[runs.a]]\nsend = "c"
[[runs.b]]\nhang = true
[[runs.c]]\nwait = "2d"`,
  );
  expect(result).toMatchObject({ state: 'finished', exitCode: 0, railsHit: ['timeout'] });
  expect(result.path).toEqual(['a', 'a', 'a', 'b', 'a', 'c', 'c']);
  expect(result.itineraries[0].runs[0]).toMatchObject({ status: 'failed', exitCode: 3 });
  expect(result.itineraries[0].runs[3].detail).toBe('It ran past its timeout of 3h.');
  expect(Math.round(result.skippedMs / 3_600_000)).toBe(1 + 3 + 48);
  expect(result.inbox).toContainEqual({ kind: 'help', summary: 'Which account?', open: false });
});

test('each rail holds what a scenario runs into it', async () => {
  const result = await rehearse(
    {
      defaults: 'max_hops = 3\nfuel_usd = 5\nmax_concurrent_runs = 1',
      agents: {
        main: 'entry = true',
        spinner: '',
        spender: '',
        asker: '',
        crasher: 'recovery = "manual"',
        gated: '',
      },
      rest: routes(
        'main -> spinner,spender,asker,crasher; mode = "spawn"',
        'spinner -> spinner',
        'main -> gated; approval = true',
      ),
    },
    `approvals = "wait"
[[runs.spinner]]\ntimes = 9\nsend = "spinner"
[[runs.spender]]\nusd = 6
[[runs.asker]]\nhelp = "May I?"
[[runs.crasher]]\nexit = 1`,
  );
  expect(result).toMatchObject({ ok: false, exitCode: 1, simulatedUsd: 6 });
  expect(result.railsHit.sort()).toEqual(['approval', 'fuel', 'help', 'hops', 'recovery']);
  expect(result.path.filter((agent) => agent === 'spinner')).toHaveLength(3);
});

test('the Reserve holds work instead of rolling over', async () => {
  const result = await rehearse(
    { agents: { main: 'entry = true', b: '' }, rest: `[reserve]\nfuel_usd = 2\n${routes('main -> b')}` },
    '[[runs.main]]\nusd = 1.9',
  );
  expect(result).toMatchObject({ state: 'halted', exitCode: 1, railsHit: ['reserve'], path: ['main'] });
});

test.skipIf(process.platform === 'win32')('Ctrl+C leaves nothing behind', async () => {
  using box = sandbox({
    'layover.toml': tomlOf(
      { defaults: 'max_hops = 999\nmax_runs = 999', agents: { a: 'entry = true' }, rest: routes('a -> a') },
      runners,
    ),
    'scenario.toml': '[[runs.a]]\ntimes = 999\nsend = "a"',
  });
  const command = box.layover(['rehearse', 'a', '--scenario=scenario.toml']);
  await expect.poll(() => readdirSync(box.tmp)).toHaveLength(1);
  command.kill('SIGINT');
  expect(await command).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('was interrupted') });
  expect(readdirSync(box.tmp)).toEqual([]);
});
