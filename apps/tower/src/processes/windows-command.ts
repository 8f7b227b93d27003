import { readFileSync, statSync } from 'node:fs';
import { dirname, extname, resolve } from 'node:path';
import { LayoverError } from '../errors.ts';

/** The last line of a package manager's shim: perhaps Node and its flags, then a path from the shim's folder. */
const SHIM_CALL = /(?:("%_prog%"|\bnode|node\.exe")((?: +-\S+)*) +)?"%(?:dp0%|~dp0)\\([^"%]+)" +%\*[\s)]*$/;
/** npm and npx themselves have shims of another shape. */
const NPM_SCRIPT = /^SET "NP[MX]_CLI_JS=%~dp0\\([^"%]+)"/m;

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

/** What a shim starts: a script if `nodeFlags` is there, else a program. */
function readShim(text: string): { path: string; nodeFlags?: string[] } | undefined {
  const npmScript = NPM_SCRIPT.exec(text)?.[1];
  if (npmScript) return { path: npmScript, nodeFlags: [] };
  const [, interpreter, flags = '', path] = SHIM_CALL.exec(text) ?? [];
  if (!path) return undefined;
  if (!interpreter) return /\.exe$/i.test(path) ? { path } : undefined;
  const isNode = interpreter !== '"%_prog%"' || text.includes('"_prog=node"');
  return isNode ? { path, nodeFlags: flags.split(' ').filter(Boolean) } : undefined;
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

  const shim = readShim(readFileSync(program, 'utf8'));
  if (shim) {
    const target = resolve(dirname(program), ...shim.path.split('\\'));
    if (!shim.nodeFlags) return { command: target, args };
    const beside = resolve(dirname(program), 'node.exe');
    const node = isFile(beside) ? beside : findProgram({ ...wanted, command: 'node.exe' });
    return { command: node ?? process.execPath, args: [...shim.nodeFlags, target, ...args] };
  }
  if (args.some((arg) => /["%\r\n]/.test(arg))) {
    throw new LayoverError(
      'invalid',
      `The batch file ${program} cannot safely be given an argument with a quote, a % or a line break. Name the program that it starts instead.`,
    );
  }
  return { command: program, args };
}
