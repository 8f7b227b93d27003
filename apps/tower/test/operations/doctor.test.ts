import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describeWithPostgres } from '@layover/db/testing';
import { sql } from 'drizzle-orm';
import { expect, test } from 'vitest';
import { testedClis } from '../../src/health/cli-versions.ts';
import { createProject } from '../support/cli.ts';
import { controlledClock, hour, minute } from '../support/clock.ts';
import { startFactory } from '../support/tower.ts';

const faultsOf = (findings: any[]) =>
  findings
    .filter(({ severity }) => severity !== 'ok')
    .map(({ severity, message, fix }) => {
      expect(fix).toBeTruthy();
      return `${severity}: ${message}`;
    })
    .join('\n');

test('the known versions are those that the presets are tested against', () => {
  const { dependencies } = JSON.parse(
    readFileSync(new URL('../real-clis/package.json', import.meta.url), 'utf8'),
  );
  expect(Object.fromEntries(Object.values(testedClis).map(({ npm, version }) => [npm, version]))).toEqual(
    dependencies,
  );
});

describeWithPostgres('doctor', () => {
  test.skipIf(process.platform === 'win32')(
    "it judges CLIs and variables in the Tower's environment",
    async () => {
      const clis = Object.keys(testedClis);
      const sketchOf = (names: string[]) => ({
        defaults: 'env_from = ["MODEL_KEY", "OPTIONAL?"]',
        agents: Object.fromEntries(names.map((name) => [name, `entry = true\nrunner = "${name}"`])),
        rest: names.map((name) => `[runners.${name}]\ncli = "${name}"`).join('\n'),
      });
      await using project = await createProject('server', sketchOf(clis));
      // Stand-ins are all that is on this PATH, so no real CLI can be started.
      const PATH = join(project.dir, 'bin');
      mkdirSync(PATH);
      const scripts = {
        claude: `echo "${testedClis.claude.version} (Claude Code)"; test -z "$MODEL_KEY"`,
        codex: 'echo codex-cli 0.9.0',
        copilot: 'echo GitHub Copilot CLI 99.0.0',
        gemini: 'echo Cannot find module >&2; exit 1',
      };
      for (const [name, script] of Object.entries(scripts))
        writeFileSync(join(PATH, name), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
      async function doctor(env: Record<string, string>) {
        const { code, stdout } = await project.start(['doctor', '--json'], { env }).done;
        return { code, faults: faultsOf(JSON.parse(stdout).findings) };
      }

      const alone = await doctor({ PATH });
      expect(alone.code).toBe(1);
      for (const fault of [
        'error: codex 0.9.0 is older',
        'warning: copilot 99.0.0 is newer',
        'failed: Cannot find module',
        'error: opencode was not found',
        'error: MODEL_KEY is unset',
        'warning: No Tower is serving',
        'warning: Runs are not confined',
      ])
        expect(alone.faults).toContain(fault);
      expect(alone.faults).not.toMatch(/OPTIONAL|claude [\d]|bin\/claude/);

      project.write(sketchOf(['claude']));
      await project.serve([], { env: { PATH, MODEL_KEY: 'a-secret-value' } });
      const nothing = { PATH: join(PATH, 'none') };
      expect(await doctor(nothing)).toMatchObject({ code: 0 });
      project.write(sketchOf(['claude', 'codex']));
      await project.json('ground-stop');
      const { code, stdout } = await project.start(['doctor'], { env: nothing }).done;
      expect(code).toBe(1);
      expect(stdout).toMatch(/differs from the active version[\s\S]*Ground Stop.*\n.*ground-stop --release/);
    },
  );

  test('it finds failures, unreported cost, skips, stuck runs, pauses and books that do not add up', async () => {
    const clock = controlledClock();
    await using factory = await startFactory(
      'server',
      {
        defaults: 'max_recovery_attempts = 0',
        agents: { flaky: 'entry = true', payer: 'entry = true\nrunner = "paid"', slow: '' },
        rest: '[pipelines.often]\nentry = "slow"\ntrigger = { every = "1h" }',
      },
      clock,
    );
    const faults = async () => faultsOf((await factory.api.tower.examine.query()).findings);
    async function play(agent: string, code: number, line?: object) {
      await factory.trigger(agent);
      const run = await factory.next(agent);
      if (line) await run.print(line);
      await run.exit(code);
      await factory.settled(run);
    }
    await play('payer', 0, { type: 'usage', usd: 0.5 });
    await play('flaky', 1);
    await play('flaky', 1);
    expect(await faults()).not.toContain('error');

    await play('flaky', 1);
    await play('payer', 0);
    await play('payer', 1, { type: 'rate_limited' });
    expect(await faults()).toContain('warning: Runner paid is paused until');
    await clock.advance(factory, hour + minute);
    await factory.next('slow');
    await clock.advance(factory, 3 * hour, hour);
    await factory.tower.db.execute(
      sql`update runs set cost = cost * 2, charged = charged * 2 where ended_at is not null`,
    );
    for (const fault of [
      'error: The last 3 runs of flaky failed',
      'warning: Runner paid reported no cost for 1 run',
      'error: Pipeline often has skipped its last 3 ticks',
      'of slow is stuck',
      'add up to the cost of itn_',
      'add up to the daily totals',
      'add up to the Reserve',
    ])
      await expect.poll(faults, { timeout: 10_000 }).toContain(fault);
  });
});
