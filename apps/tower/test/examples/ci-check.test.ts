import { mkdirSync, symlinkSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { tokenClient } from '../accounts/support.ts';
import { program, startCommand } from '../support/cli.ts';
import { git } from '../workspaces/support.ts';
import { examples, serveExample, startGitHub } from './github.ts';

test.for([
  ['a CI job', 'sh', 'check.sh', '1s'],
  ['a service', process.execPath, 'service.mjs', '1'],
])(
  '%s with a limited token gets the verdict as JSON and as its exit code',
  async ([, command, script, soon]) => {
    await using github = await startGitHub();
    await using factory = await serveExample('ci-check', github.clone);
    const { token, api } = await tokenClient(factory.api, factory.tower.url, { pipeline: 'check' });
    const bin = join(factory.dir, 'bin');
    mkdirSync(bin);
    symlinkSync(program, join(bin, 'layover'));
    const env = {
      PATH: [bin, dirname(process.execPath), process.env.PATH].join(delimiter),
      HOME: factory.dir,
      LAYOVER_URL: factory.tower.url,
      LAYOVER_API_TOKEN: token,
    };
    async function job(commit: string, ...deadline: string[]) {
      const args = [join(examples, 'ci-check', script!), commit, 'main', ...deadline];
      const { exitCode, stdout } = await execa(command!, args, {
        env,
        extendEnv: false,
        cwd: bin,
        reject: false,
      });
      return { exitCode, ...JSON.parse(stdout) };
    }
    async function judge(commit: string, report?: object) {
      const checker = await factory.next('checker');
      expect(git(checker.cwd, 'rev-parse', 'HEAD')).toBe(commit);
      if (report) await checker.call('layover_report', report);
      await checker.exit();
    }

    const failure = {
      headline: 'Drops a column',
      outcome: 'failure',
      data: { findings: [{ file: 'app.txt', line: 1 }] },
    };
    const success = { headline: 'Safe', outcome: 'success', data: { findings: [] } };
    for (const [report, exitCode] of [
      [failure, 1],
      [undefined, 1],
    ] as const) {
      const commit = github.pushTo(1, `${report?.headline}`);
      const [verdict] = await Promise.all([job(commit), judge(commit, report)]);
      expect(verdict).toMatchObject({ exitCode, result: report ?? null });
    }

    const slow = github.pushTo(1, 'slow');
    expect(await job(slow, soon!)).toMatchObject({ exitCode: 1, error: expect.anything() });
    const [again] = await Promise.all([job(slow), judge(slow, success)]);
    expect(again).toMatchObject({ exitCode: 0, result: success });
    expect(factory.puppets.started).toHaveLength(3);

    expect((await startCommand(['show', again.itineraryId], { env, cwd: bin }).done).code).toBe(0);
    for (const other of [
      () => api.itineraries.cancel.mutate({ id: again.itineraryId }),
      () => api.itineraries.trigger.mutate({ name: 'checker', body: 'go' }),
      () => api.inbox.list.query(),
      () => api.tower.groundStop.mutate({}),
      () => api.tokens.create.mutate({ name: 'more' }),
    ])
      await expect(other()).rejects.toMatchObject({ data: { code: 'FORBIDDEN' } });
  },
);
