import { timeOf } from '../../text.ts';
import type { GlobalOptions } from '../action.ts';
import { withTower } from '../connection/connect.ts';
import { oneLine, print, printJson } from '../output.ts';
import { printTable } from '../views/layout.ts';
import { printMore } from '../views/more.ts';
import { dim } from '../views/words.ts';

interface Options extends GlobalOptions {
  actor?: string;
  action?: string;
  subject?: string;
  limit: number;
  cursor?: string;
}

export const run = (options: Options): Promise<void> =>
  withTower(options, async ({ api }) => {
    const { actor, action, subject, factory, limit, cursor } = options;
    const page = await api.audit.list.query({ actor, action, subject, factory, limit, cursor });
    if (options.json) return printJson(page);
    if (page.items.length === 0) return print('Nothing in the audit log matches.');
    const rows = page.items.map((entry) =>
      [
        timeOf(Date.parse(entry.at)),
        entry.actor,
        entry.action,
        entry.factory ?? '',
        entry.subject ?? '',
        entry.detail ? JSON.stringify(entry.detail) : '',
      ].map(oneLine),
    );
    printTable([['TIME', 'WHO', 'DID', 'FACTORY', 'TO', 'DETAIL'].map(dim), ...rows]);
    printMore(page);
  });
