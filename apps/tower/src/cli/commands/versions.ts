import type { GlobalOptions } from '../action.ts';
import { withTower } from '../connection/connect.ts';
import { collect } from '../connection/pages.ts';
import { oneLine, printJson } from '../output.ts';
import { printTable } from '../views/layout.ts';

export const run = (options: GlobalOptions & { limit: number }) =>
  withTower(options, async (tower) => {
    const factory = await tower.factory();
    const { items } = await collect(options.limit, (page) => tower.api.versions.list.query({ factory, ...page }));
    if (options.json) return printJson({ items });
    const rows = items.map(({ hash, state, createdAt, author, activated, reviewed }) => {
      const review = reviewed ? `by ${reviewed.by}` : activated ? 'unreviewed' : '';
      return [hash.slice(0, 12), state, createdAt, author, review].map(oneLine);
    });
    printTable([['HASH', 'STATE', 'STORED', 'AUTHOR', 'REVIEWED'], ...rows]);
  });
