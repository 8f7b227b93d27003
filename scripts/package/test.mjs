// Installs the package in an empty folder and uses it there. It packs this checkout, unless given
// --tarball FILE, or --git for the URL of the last commit.
import { mkdtempSync, readdirSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { parseArgs } from 'node:util';
import { root, run } from '../setup.mjs';
import { addCounts } from '../test-counts.mjs';
import { checksOf } from './checks.mjs';

const { values } = parseArgs({ options: { git: { type: 'boolean' }, tarball: { type: 'string' } } });
const { npm_execpath: npm, INIT_CWD = '' } = process.env;
if (!npm) {
  console.error('Start this with: npm run test:package');
  process.exit(2);
}

const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'layover-package-')));
process.on('exit', () => rmSync(scratch, { recursive: true, force: true, maxRetries: 5 }));

/** @param {string} npm */
function source(npm) {
  if (values.git) return `git+${pathToFileURL(resolve(root))}`;
  if (values.tarball) return resolve(INIT_CWD, values.tarball);
  run(process.execPath, [npm, 'pack', '--loglevel=error', '--pack-destination', scratch]);
  return join(scratch, ...readdirSync(scratch));
}

const spec = source(npm);
const project = mkdtempSync(join(scratch, 'my project '));
writeFileSync(join(project, 'package.json'), '{ "private": true }');
console.log(`Installing ${spec} on Node ${process.version}`);
run(process.execPath, [npm, 'install', '--loglevel=error', '--prefix', project, spec], { cwd: project });

for (const [name, check] of Object.entries(checksOf(project, npm))) {
  try {
    await check();
    console.log(`ok: ${name}`);
    addCounts(1, 0);
  } catch (error) {
    console.error(`FAILED: ${name}`, error);
    addCounts(0, 1);
    process.exitCode = 1;
  }
}
