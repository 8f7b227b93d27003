import { shortHash } from '../../text.ts';
import type { GlobalOptions } from '../action.ts';
import { withTower } from '../connection/connect.ts';
import { oneLine, printJson } from '../output.ts';
import { printTable } from '../views/layout.ts';
import { printMore } from '../views/more.ts';

export const run = (options: GlobalOptions & { limit: number; cursor?: string }) =>
  withTower(options, async (tower) => {
    const factory = await tower.factory();
    const { limit, cursor } = options;
    const page = await tower.api.versions.list.query({ factory, limit, cursor });
    if (options.json) return printJson(page);
    const { items } = page;
    const rows = items.map(({ hash, state, createdAt, author, activated, reviewed }) => {
      const review = reviewed ? `by ${reviewed.by}` : activated ? 'unreviewed' : '';
      return [shortHash({ hash }), state, createdAt, author, review].map(oneLine);
    });
    printTable([['HASH', 'STATE', 'STORED', 'AUTHOR', 'REVIEWED'], ...rows]);
    printMore(page);
  });
