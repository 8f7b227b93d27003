import { homedir } from 'node:os';
import { listAt, textAt } from '../json.ts';
import type { Message } from '../types.ts';

export const option = (flag: string, value: string | undefined): string[] => (value ? [flag, value] : []);

/** Whether the user's own arguments hold one of these options, which a CLI may refuse to take twice. */
export const hasOption = (args: string[], ...flags: string[]): boolean =>
  args.some((argument) => flags.includes(argument.split('=')[0] ?? ''));

export const homeOf = (env: Record<string, string>): string => env.HOME ?? env.USERPROFILE ?? homedir();

export const say = (kind: 'text' | 'thinking' | 'notice' | 'error', text: string): Message[] =>
  text === '' ? [] : [{ kind, text }];

/** A tool's result, which is text or a list of content blocks. */
export const contentAt = (value: unknown, path: string): string =>
  textAt(value, path) ||
  listAt(value, path)
    .map((block) => textAt(block, 'text') || `[${textAt(block, 'type')}]`)
    .join('\n');
