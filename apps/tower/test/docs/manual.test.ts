import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { execa } from 'execa';
import { expect, onTestFinished, test } from 'vitest';
import { faultsOf } from './faults.ts';
import { pagePaths, parsePage, readPage, root } from './pages.ts';

test.each(pagePaths)('the commands, TOML, scripts and links of %s are real', (path) => {
  expect(faultsOf(path, readPage(path))).toEqual([]);
});

test.each([
  ['`layover serv`', /unknown command/],
  ['`layover users promote`', /too many arguments/],
  ['`serve [--addr HOST:PORT] [--quiet]`', /unknown option '--quiet'/],
  ['`layover costs --by day|week`', /'week' is invalid/],
  ['`--no-such`', /No command has the option/],
  ['```sh\nA=1 layover steer run_… # no text\n```', /missing required argument 'text'/],
  ['```sh\necho hi | layover trigger a - \\\n  --timeout soon\n```', /'soon' is invalid/],
  ['```sh\ndocker compose exec tower layover state\n```', /unknown command/],
  ['```toml\n[defaults]\nfuel = 1\n```', /fuel/],
  ['```toml\n[defaults\n```', /TOML|Error/],
  ['`npm run nothing`', /no script/],
  ['`npm install -g layover`', /stranger's package/],
  ['`npx layover status`', /stranger's package/],
  ['`npx layover`', /stranger's package/],
  ['[a](nowhere.md)', /no file/],
  ['| a |\n|---|\n| [a](runs.md#nowhere) |', /no heading/],
])('a page with %j is found wrong', (markdown, fault) => {
  expect(faultsOf('docs/runs.md', parsePage(markdown))).toEqual([expect.stringMatching(fault)]);
});

test('the TypeScript snippets type-check', async () => {
  // Inside the root package, `layover/client` is the built client, as its users get it.
  mkdirSync(join(root, 'dist'), { recursive: true });
  const cwd = mkdtempSync(join(root, 'dist', 'snippets-'));
  onTestFinished(() => rmSync(cwd, { recursive: true }));
  const files = pagePaths.flatMap((path) =>
    readPage(path)
      .blocks('ts', 'typescript')
      .map((code, index) => {
        const file = `${basename(path)}-${index + 1}.ts`;
        writeFileSync(join(cwd, file), code);
        return file;
      }),
  );
  expect(files).not.toEqual([]);
  const config = {
    extends: '../../tsconfig.json',
    compilerOptions: { paths: {} },
    files,
    include: ['../../packages/db/src/*.d.ts'],
    exclude: [],
  };
  writeFileSync(join(cwd, 'tsconfig.json'), JSON.stringify(config));
  const tsc = join(root, 'node_modules/typescript/bin/tsc');
  const { stdout, exitCode } = await execa(process.execPath, [tsc], { cwd, reject: false });
  expect({ stdout, exitCode }).toEqual({ stdout: '', exitCode: 0 });
});
