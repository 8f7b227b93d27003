import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import cmdShim from 'cmd-shim';
import { expect, test } from 'vitest';
import { indexProcesses } from '../../src/processes/scan.ts';
import { parseProcessList } from '../../src/processes/systems/windows.ts';
import { ProcessTree } from '../../src/processes/tree.ts';
import { resolveWindowsCommand } from '../../src/processes/windows-command.ts';
import { scratchFolder } from './support.ts';

const AWKWARD = [
  '{"Authorization":"Bearer ${TOKEN}"}',
  '%PATH%',
  'a & b ^ c',
  'two\nlines',
  'x'.repeat(9000),
];

function folderWith(files: Record<string, string>) {
  const folder = scratchFolder();
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

const resolveIn = (folder: string, command: string, args = AWKWARD, cwd = scratchFolder()) =>
  resolveWindowsCommand({ command, args, cwd, env: { Path: `;"${folder}"`, PATHEXT: '.EXE;.CMD' } });

test.each(['node', '-S node --no-warnings'])(
  'a shim for "env %s" starts its script, arguments intact',
  async (line) => {
    const script = `#!/usr/bin/env ${line}\nconsole.log(JSON.stringify(process.argv.slice(2)))`;
    const folder = folderWith({ 'node_modules/@a/b/cli.js': script });
    await cmdShim(join(folder, 'node_modules/@a/b/cli.js'), join(folder, 'agent'));
    const { command, args } = resolveIn(folder, 'agent');
    expect(JSON.parse(execFileSync(command, args, { encoding: 'utf8' }))).toEqual(AWKWARD);
    expect(args.includes('--no-warnings')).toBe(line !== 'node');
  },
);

test('a shim for a native program starts that program', async () => {
  const folder = folderWith({ 'node_modules/a/agent.exe': 'MZ' });
  const command = join(folder, 'node_modules/a/agent.exe');
  await cmdShim(command, join(folder, 'agent'));
  expect(resolveIn(folder, 'agent.cmd')).toEqual({ command, args: AWKWARD });
});

test('npx is started with the Node beside it', () => {
  const shim =
    'SET "NPX_CLI_JS=%~dp0\\node_modules\\npm\\bin\\npx-cli.js"\r\n"%NODE_EXE%" "%NPX_CLI_JS%" %*\r\n';
  const folder = folderWith({ 'npx.cmd': shim, 'node.exe': 'MZ' });
  expect(resolveIn(folder, 'npx')).toEqual({
    command: join(folder, 'node.exe'),
    args: [join(folder, 'node_modules/npm/bin/npx-cli.js'), ...AWKWARD],
  });
});

test('any other batch file is refused arguments that cmd.exe would change', async () => {
  const folder = folderWith({ 'tool.py': '#!/usr/bin/env python\n' });
  await cmdShim(join(folder, 'tool.py'), join(folder, 'tool'));
  expect(resolveIn(folder, 'tool', ['a b'])).toEqual({ command: join(folder, 'tool.cmd'), args: ['a b'] });
  expect(() => resolveIn(folder, 'tool')).toThrow('cannot safely be given');
});

test('a program in the working folder is found only by its path', () => {
  const cwd = folderWith({ 'git.exe': 'MZ' });
  expect(() => resolveIn(scratchFolder(), 'git', [], cwd)).toThrow('not found');
  expect(resolveIn(scratchFolder(), './git', [], cwd).command).toBe(join(cwd, 'git.exe'));
});

test('a run is its marked processes and their true children', () => {
  const at = (tick: number) => `63900000000000000${tick}`;
  const pid = (number: number) => 5_000_000 + number;
  const listing = [
    `4 0 ${at(0)} `,
    `${pid(1)} 4 ${at(5)} run_a`,
    `${pid(2)} ${pid(1)} ${at(6)} `,
    // The child of an earlier holder of the first pid, an orphan of the run, and another run.
    `${pid(3)} ${pid(1)} ${at(4)} `,
    `${pid(4)} ${pid(9)} ${at(7)} run_a`,
    `${pid(5)} 4 ${at(7)} run_b`,
  ].join('\r\n');
  const tree = new ProcessTree({ runId: 'run_a', identity: { pid: pid(5), startedAt: at(1) } });
  const members = tree.membersIn(indexProcesses(parseProcessList(listing)));
  expect(members.map((member) => member.pid).sort()).toEqual([1, 2, 4].map(pid));
});
