import type { Client, Outputs } from '../../api/client.ts';
import { clip } from '../../text.ts';
import type { GlobalOptions } from '../action.ts';
import { withTower } from '../connection/connect.ts';
import { oneLine, paint, plain, print, printJson } from '../output.ts';
import { printWrapped } from '../views/layout.ts';
import { printMore } from '../views/more.ts';
import { dim, when } from '../views/words.ts';

type Item = Outputs['inbox']['list']['items'][number];

const shownLength = 2000;

interface Options extends GlobalOptions {
  settled?: boolean;
  limit: number;
  cursor?: string;
}

function actionFor({ id, kind, category, itineraryId, settledAt, settledBy }: Item): string {
  if (settledAt) return `Settled ${when(settledAt)}${settledBy ? ` by ${settledBy}` : ''}.`;
  if (kind === 'version' && category === 'unreviewed') return `To mark it reviewed: layover approve ${id}`;
  if (kind === 'approval' || kind === 'learning' || kind === 'version')
    return `layover approve ${id}, or reject`;
  return kind === 'help' && itineraryId ? `layover reply ${id} TEXT` : `To dismiss it: layover resolve ${id}`;
}

/** Nobody can approve a flight without reading it. */
async function detailOf(api: Client, { kind, subject, detail }: Item): Promise<string | null> {
  if (kind !== 'approval' || !subject) return detail;
  return api.itineraries.flightBody.query({ id: subject }).then(
    ({ body }) => body,
    () => detail,
  );
}

function printItem(item: Item, namesFactory: boolean): void {
  const facts = [
    namesFactory && item.factory,
    when(item.createdAt),
    item.count > 1 && `${item.count} times`,
    item.itineraryId,
  ];
  printWrapped(
    `${paint('yellow', item.kind.replace('_', ' '))} ${item.id} ${dim(facts.filter(Boolean).join(', '))}`,
  );
  printWrapped(oneLine(item.summary), 2);
  if (item.detail) printWrapped(plain(clip(item.detail, shownLength)).trimEnd(), 4);
  if (item.detail && item.detail.length > shownLength)
    printWrapped(dim('It is cut here: --json has all of it.'), 2);
  printWrapped(dim(oneLine(actionFor(item))), 2);
  print();
}

export const run = (options: Options): Promise<void> =>
  withTower(options, async ({ api, factory: choose }) => {
    const factory = await choose();
    const { settled, limit, cursor } = options;
    const page = await api.inbox.list.query({ factory, settled, limit, cursor });
    const items = await Promise.all(
      page.items.map(async (item) => ({ ...item, detail: await detailOf(api, item) })),
    );
    if (options.json) return printJson({ ...page, items });
    if (items.length === 0) print(settled ? 'Nothing has been settled.' : 'Nothing waits for you.');
    for (const item of items) printItem(item, factory === undefined);
    printMore(page);
  });
