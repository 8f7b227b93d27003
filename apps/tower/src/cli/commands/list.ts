import type { ItineraryView } from '../../api/client.ts';
import type { GlobalOptions } from '../action.ts';
import { withTower } from '../connection/connect.ts';
import { oneLine, print, printJson } from '../output.ts';
import { printTable } from '../views/layout.ts';
import { printMore } from '../views/more.ts';
import { cost, dim, state, when } from '../views/words.ts';

interface Options extends GlobalOptions {
  state?: ItineraryView['state'];
  pipeline?: string;
  root?: string;
  search?: string;
  limit: number;
  cursor?: string;
}

export const run = (options: Options): Promise<void> =>
  withTower(options, async ({ api, factory }) => {
    const { pipeline, root: rootId, search, limit, cursor } = options;
    const page = await api.itineraries.list.query({
      factory: await factory(),
      state: options.state,
      pipeline,
      rootId,
      search,
      limit,
      cursor,
    });
    if (options.json) return printJson(page);
    if (page.items.length === 0) return print('No itineraries.');
    const rows = page.items.map((item) => [
      item.id,
      state(item.state),
      when(item.createdAt),
      cost(item.cost),
      oneLine(`${item.pipeline ?? item.entry}: ${item.title}`),
    ]);
    printTable([['ID', 'STATE', 'STARTED', 'COST', 'WORK'].map(dim), ...rows], { right: [3] });
    printMore(page);
  });
