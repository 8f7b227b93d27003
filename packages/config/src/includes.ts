import { dirname, isAbsolute, relative, resolve, sep } from 'node:path';
import type { Definition, Source } from './definition.ts';

type Folders = Pick<Definition, 'source' | 'promptDir'>;

export interface Include {
  /** The included file's key in `Source.files`. */
  file: string;
  flag?: string;
  negated: boolean;
}

export const textOf = ({ files }: Source, key: string): string | undefined =>
  Object.hasOwn(files, key) ? files[key] : undefined;

export function isInside(folder: string, path: string): boolean {
  const steps = relative(folder, path);
  return steps.split(sep, 1)[0] !== '..' && !isAbsolute(steps);
}

/** The key of the file that `path` names in the prompt file `from`, or else in the factory's file. */
export function promptKey({ source, promptDir }: Folders, from: string | undefined, path: string): string {
  const base = from === undefined ? promptDir : dirname(resolve(source.dir, from));
  return relative(source.dir, resolve(base, path.replaceAll('\\', '/'))).replaceAll(sep, '/');
}

export const isIncludeLine = (line: string): boolean => /^\s*@include(?![^\s(])/.test(line);

/** Reads a line of the prompt file `from`. Gives undefined unless it is a well-formed `@include`. */
export function parseInclude(folders: Folders, from: string | undefined, line: string): Include | undefined {
  if (!isIncludeLine(line)) return undefined;
  const [, test, rest = ''] = /^@include\s*(?:\(([^)]*)\))?(.*)$/s.exec(line.trim()) ?? [];
  const path = rest.trim().replace(/^(["'])(.*)\1$/, '$2');
  const flag = test?.trim().replace(/^!\s*/, '');
  if (path === '' || path.startsWith('(') || flag === '') return undefined;
  return { file: promptKey(folders, from, path), flag, negated: test?.trim().startsWith('!') ?? false };
}
