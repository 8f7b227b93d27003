import { spawnSync } from 'node:child_process';
import { repository } from './repository.mjs';
import { giveVerdict } from './tower.mjs';

const { status, stdout } = spawnSync(process.execPath, ['--test-reporter=tap', 'calendar.test.mjs'], {
  cwd: repository,
  encoding: 'utf8',
});
console.log(stdout);

const failed = Array.from(stdout.matchAll(/^not ok \d+ - (.*)/gm), ([, name]) => `the test "${name}" fails`);
if (status !== 0 && failed.length === 0) failed.push('the tests did not run');
await giveVerdict(failed, `all ${stdout.match(/^ok /gm)?.length} tests pass`);
