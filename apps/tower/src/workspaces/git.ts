import { execa } from 'execa';
import { LayoverError } from '../errors.ts';
import { minimalEnvironment } from '../processes/index.ts';
import { sendSignal } from '../processes/systems/signal.ts';
import { clip } from '../text.ts';

const hasGroups = process.platform !== 'win32';
const gitTimeoutMs = 30 * 60_000;
export const fallbackIdentity = { name: 'Layover', email: 'layover@localhost' };

export type Setting = [key: string, value: string];

/** These outrank every file, and cover what the few commands that run in others' git directories could start. */
const guards: Setting[] = [
  ['core.hooksPath', '/dev/null'],
  ['core.fsmonitor', 'false'],
  ['core.filesRefLockTimeout', '5000'],
  ['core.packedRefsTimeout', '5000'],
  ['core.quotePath', 'false'],
  ['core.safecrlf', 'false'],
  ['core.fsync', 'committed'],
  ['core.fsyncMethod', 'batch'],
  ['maintenance.auto', 'false'],
  ['gc.autoDetach', 'false'],
];

export interface GitOptions {
  cwd?: string;
  env?: NodeJS.ProcessEnv;
  settings?: Setting[];
  input?: string | Uint8Array;
  inputFile?: string;
  /** Takes the output, none of which is then kept in memory. */
  outputFile?: string;
  /** `latin1` carries file names through unchanged, whatever their bytes. */
  encoding?: 'utf8' | 'latin1';
  /** Git is stopped once it has printed this much, which is then the result. */
  maxBytes?: number;
  /** The result if git exits with an error. One that was killed, or could not start, has given no answer. */
  ifRefused?: string;
  signal?: AbortSignal;
}

/**
 * Runs git with no system or global settings, no hooks and no network. A git directory that a run
 * could have written is named only to read refs and settings or to move a ref, never to touch files.
 */
export async function git(gitDir: string, args: string[], options: GitOptions = {}): Promise<string> {
  const { cwd, input, inputFile, outputFile, maxBytes, signal, encoding = 'utf8' } = options;
  const settings = [...(options.settings ?? []), ...guards];
  signal?.throwIfAborted();
  const child = execa('git', [`--git-dir=${gitDir}`, ...args], {
    ...{ cwd, input, inputFile },
    ...(outputFile ? { stdout: { file: outputFile }, buffer: { stdout: false } } : {}),
    stdin: (input ?? inputFile) === undefined ? 'ignore' : 'pipe',
    encoding: 'buffer',
    reject: false,
    stripFinalNewline: false,
    maxBuffer: maxBytes ?? 2 ** 28,
    // Away from the terminal, so that Ctrl+C spoils no save and ssh asks no question.
    detached: hasGroups,
    extendEnv: false,
    env: {
      ...minimalEnvironment(),
      GIT_CONFIG_NOSYSTEM: '1',
      GIT_CONFIG_GLOBAL: '/dev/null',
      GIT_ALLOW_PROTOCOL: 'none',
      GIT_NO_LAZY_FETCH: '1',
      GIT_NO_REPLACE_OBJECTS: '1',
      GIT_TERMINAL_PROMPT: '0',
      ...options.env,
      LC_ALL: 'C',
      GIT_CONFIG_COUNT: String(settings.length),
      ...Object.fromEntries(
        settings.flatMap(([key, value], n) => [
          [`GIT_CONFIG_KEY_${n}`, key],
          [`GIT_CONFIG_VALUE_${n}`, value],
        ]),
      ),
    },
  });
  // Its helpers, such as ssh, go too: they would hold its pipes open.
  const stop = () => child.pid && sendSignal(child.pid, 'SIGTERM', hasGroups ? 'group' : 'process');
  const timer = setTimeout(stop, gitTimeoutMs);
  signal?.addEventListener('abort', stop);
  const result = await child;
  clearTimeout(timer);
  signal?.removeEventListener('abort', stop);
  const decode = (output: unknown, as: BufferEncoding) =>
    Buffer.from((output as Uint8Array) ?? []).toString(as);
  if (!result.failed || (maxBytes && result.isMaxBuffer)) return decode(result.stdout, encoding);
  if (options.ifRefused !== undefined && result.exitCode !== undefined) return options.ifRefused;
  const said =
    decode(result.stderr, 'utf8').trim() ||
    result.originalMessage ||
    `it ended with ${result.signal ?? result.exitCode}`;
  throw new LayoverError(
    'conflict',
    result.code === 'ENOENT' && !cwd
      ? 'Work in a repository needs git, which was not found. Install it on the PATH of the Tower.'
      : `git ${args[0]} failed: ${clip(said.replace(/\s+/g, ' '), 600)}`,
  );
}

export const linesOf = (output: string, separator = '\n'): string[] =>
  output.split(separator).filter(Boolean);

export const asLines = (lines: string[]): string => lines.map((line) => `${line}\n`).join('');

export const present = (ids: (string | null | undefined)[]): string[] =>
  [...new Set(ids)].filter((id) => typeof id === 'string');
