import { git } from './repository.mjs';
import { giveVerdict } from './tower.mjs';

const diff = git('diff', 'main', 'fix');
console.log(diff);

const faults = [];
if (diff === '') faults.push('nothing has changed');
if (git('diff', '--name-only', 'main', 'fix', '--', '*.test.mjs')) faults.push('a test was edited');
if (/^\+.*\b(1900|2000)\b/m.test(diff)) faults.push('a year from the tests is written into the code');
await giveVerdict(faults, `${git('diff', '--shortstat', 'main', 'fix')}, and the tests are untouched`);
