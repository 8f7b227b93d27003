import { cpSync, readdirSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { checkout, sandbox } from '../rehearsal/support.ts';

const examples = join(checkout, 'examples');
const briefing = ['analyst', 'code-scout', 'history-scout', 'analyst', 'developer'];
const round = ['tester', 'reviewer', 'developer'];
const rehearsals = [
  ['keyless', ['fix'], ['developer', ...round]],
  ['reference', ['build'], [...briefing, ...round, 'publisher']],
  ['reference', ['build', '--scenario=rework.toml'], [...briefing, ...round, ...round, 'publisher']],
  ['review-sweep', ['sweep'], ['reviewer']],
  ['issue-to-pr', ['issue'], ['developer', ...round, 'publisher']],
  ['ci-check', ['check'], ['checker']],
] as const;

test('no example is left out', () => {
  const folders = readdirSync(examples).filter((name) => name !== 'README.md');
  expect(new Set(rehearsals.map(([name]) => name))).toEqual(new Set(folders));
});

test.each(rehearsals)('%s is strictly valid, and rehearses %j', async (name, args, path) => {
  using box = sandbox();
  cpSync(join(examples, name), box.dir, { recursive: true });
  await execa('git', ['init', '--quiet', box.dir]);
  const repository = () => readdirSync(join(box.dir, '.git'), { recursive: true });
  const before = repository();
  const validated = await box.layover(['validate', '--strict', '--json']);
  expect(JSON.parse(validated.stdout)).toMatchObject({ ok: true, findings: [] });

  const { stdout, exitCode } = await box.layover(['rehearse', ...args, '--json'], {
    TMPDIR: tmpdir(),
    TEMP: tmpdir(),
  });
  expect({ ...JSON.parse(stdout), exitCode }).toMatchObject({
    state: 'finished',
    path,
    railsHit: [],
    exitCode: 0,
  });
  expect(repository()).toEqual(before);
});

test('a temporary folder inside a repository is refused', async () => {
  using box = sandbox();
  await execa('git', ['init', '--quiet', box.dir]);
  const refused = await box.layover(['rehearse', 'fix', '-c', join(examples, 'keyless/layover.toml')]);
  expect(refused).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('Set TMPDIR') });
  expect(readdirSync(box.tmp)).toEqual([]);
});
