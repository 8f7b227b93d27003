import { lstatSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { listAt, textAt } from '../json.ts';
import type { Message } from '../types.ts';

export const option = (flag: string, value: string | undefined): string[] => (value ? [flag, value] : []);

/** Whether the user's own arguments hold one of these options, which a CLI may refuse to take twice. */
export const hasOption = (args: string[], ...flags: string[]): boolean =>
  args.some((argument) => flags.includes(argument.split('=')[0] ?? ''));

export const homeOf = (env: Record<string, string>): string => env.HOME ?? env.USERPROFILE ?? homedir();

/** The first of these files in a folder. A link does not count, because it could lead to a secret. */
export const instructionFile = (folder: string, ...names: string[]): string | undefined =>
  names
    .map((name) => join(folder, name))
    .find((path) => lstatSync(path, { throwIfNoEntry: false })?.isFile());

export const say = (kind: 'text' | 'thinking' | 'notice' | 'error', text: string): Message[] =>
  text === '' ? [] : [{ kind, text }];

/** A tool's result, which is text or a list of content blocks. */
export const contentAt = (value: unknown, path: string): string =>
  textAt(value, path) ||
  listAt(value, path)
    .map((block) => textAt(block, 'text') || `[${textAt(block, 'type')}]`)
    .join('\n');
