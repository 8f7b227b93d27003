import { print } from '../output.ts';
import { dim } from './words.ts';

export function printMore({ nextCursor }: { nextCursor: string | null }): void {
  if (nextCursor) print(dim(`For more, add --cursor ${nextCursor}`));
}
