import type { Outputs } from '../../api/client.ts';
import { oneLine } from '../output.ts';
import { printTable, printWrapped } from './layout.ts';
import { bold, cost, costInWords, state, when } from './words.ts';

export type Family = Pick<Outputs['itineraries']['family'], 'items' | 'cost'>;

/** One line for each itinerary of the same trigger, and what they have cost together. */
export function printFamily({ items, cost: total }: Family): void {
  const size = items.length === 1 ? '1 itinerary' : `${items.length} itineraries`;
  printWrapped(`${bold('The whole story:')} ${size}, ${costInWords(total)}`);
  printTable(
    items.map((each) => [
      each.id,
      state(each.state),
      cost(each.cost),
      when(each.createdAt),
      oneLine(`${each.origin} → ${each.entry}`),
    ]),
  );
}
