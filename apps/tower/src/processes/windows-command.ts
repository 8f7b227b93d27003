import { readFileSync, statSync } from 'node:fs';
import { dirname, extname, resolve } from 'node:path';
import { LayoverError } from '../errors.ts';

/** The last line of a shim of npm, pnpm or Yarn: perhaps an interpreter, then a path from the shim's folder. */
const SHIM_CALL = /(?:("%_prog%"|\bnode|node\.exe") +)?"%(?:dp0%|~dp0)\\([^"%]+)" +%\*[\s)]*$/;
const RUNS_NODE = /_prog=node"/;

const isFile = (path: string) => statSync(path, { throwIfNoEntry: false })?.isFile() === true;

interface Command {
  command: string;
  args: string[];
  env: Record<string, string>;
  cwd: string;
}

/** Windows itself would try the working folder first, where an agent can write. */
function findProgram({ command, env, cwd }: Command): string | undefined {
  const list = (name: string) =>
    Object.entries(env)
      .find(([key]) => key.toUpperCase() === name)?.[1]
      .split(';')
      .filter(Boolean);
  const extensions = (list('PATHEXT') ?? ['.com', '.exe', '.bat', '.cmd']).map((text) => text.toLowerCase());
  const endings = extensions.includes(extname(command).toLowerCase()) ? [''] : extensions;
  const folders = /[\\/]/.test(command) ? [cwd] : (list('PATH') ?? []);
  return folders
    .flatMap((folder) => endings.map((ending) => resolve(cwd, folder.replaceAll('"', ''), command + ending)))
    .find(isFile);
}

/**
 * Finds a program on the child's PATH, and looks through a package manager's `.cmd` shim to what it starts:
 * cmd.exe would parse the arguments twice, cut them at a line break and refuse them past 8,191 characters.
 */
export function resolveWindowsCommand(wanted: Command): { command: string; args: string[] } {
  const { args } = wanted;
  const program = findProgram(wanted);
  if (!program) throw Object.assign(new Error(`${wanted.command} was not found`), { code: 'ENOENT' });
  if (!/\.(cmd|bat)$/i.test(program)) return { command: program, args };

  const text = readFileSync(program, 'utf8');
  const [, interpreter, path] = SHIM_CALL.exec(text) ?? [];
  if (path) {
    const target = resolve(dirname(program), ...path.split('\\'));
    if (!interpreter && /\.exe$/i.test(target)) return { command: target, args };
    if (interpreter && (interpreter !== '"%_prog%"' || RUNS_NODE.test(text))) {
      const beside = resolve(dirname(program), 'node.exe');
      const node = isFile(beside) ? beside : findProgram({ ...wanted, command: 'node.exe' });
      return { command: node ?? process.execPath, args: [target, ...args] };
    }
  }
  if (args.some((arg) => /["%\r\n]/.test(arg))) {
    throw new LayoverError(
      'invalid',
      `The batch file ${program} cannot safely be given an argument with a quote, a % or a line break. Name the program that it starts instead.`,
    );
  }
  return { command: program, args };
}
