import { parseDuration } from '@layover/config/units';
import { type Command, InvalidArgumentError } from 'commander';

/** A longer timer would overflow, and fire at once. */
const longestWaitMs = 24 * 86_400_000;

export function count(text: string): number {
  if (!/^[1-9]\d{0,8}$/.test(text)) throw new InvalidArgumentError('Write a whole number from 1 up.');
  return Number(text);
}

export function dollars(text: string): number {
  const amount = /^\$?\d*\.?\d+$/.test(text) ? Number(text.replace('$', '')) : 0;
  if (amount === 0) throw new InvalidArgumentError('Write an amount above zero, such as 2.50.');
  return amount;
}

export function duration(text: string): number {
  const ms = parseDuration(text);
  if (!ms || ms > longestWaitMs)
    throw new InvalidArgumentError('Write a duration such as 90s, 15m or 4h, up to 24d.');
  return ms;
}

function pageSize(text: string): number {
  if (count(text) > 500) throw new InvalidArgumentError('A page holds up to 500. Go on with --cursor.');
  return Number(text);
}

export const paged = (command: Command, limit: number): Command =>
  command
    .option('--limit <n>', 'how many to show, up to 500', pageSize, limit)
    .option('--cursor <id>', 'go on from an earlier page');

function collectFlag(text: string, flags: Record<string, boolean> = {}): Record<string, boolean> {
  const [, name, value = 'true'] = /^([^=]+)(?:=(true|false|yes|no|on|off|1|0))?$/i.exec(text) ?? [];
  if (!name) throw new InvalidArgumentError('Write NAME=true or NAME=false.');
  return { ...flags, [name]: /^(true|yes|on|1)$/i.test(value) };
}

/** A repeatable `--flag NAME[=true|false]`. */
export const flagOption = [
  '--flag <name=value>',
  'set a flag to true or false (repeatable)',
  collectFlag,
] as const;
