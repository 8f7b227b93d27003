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

export const paged = (command: Command, limit: number): Command =>
  command
    .option('--limit <n>', 'how many to show, up to 500', count, limit)
    .option('--cursor <id>', 'go on from an earlier page');
