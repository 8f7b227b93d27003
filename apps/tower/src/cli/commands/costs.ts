import type { Outputs } from '../../api/client.ts';
import { counted } from '../../text.ts';
import type { GlobalOptions } from '../action.ts';
import { withTower } from '../connection/connect.ts';
import { oneLine, print, printJson } from '../output.ts';
import { printTable, printWrapped } from '../views/layout.ts';
import { bold, cost, dim, usd } from '../views/words.ts';

type Report = Outputs['factories']['costs'];

const cells = ({ runs, tokens, cost: total }: Report['total']): string[] => [
  ...[runs, tokens.input, tokens.output, tokens.cacheRead + tokens.cacheWrite].map((count) =>
    count.toLocaleString('en-US'),
  ),
  cost(total),
];

function printCosts({ factory, by, since, today, rows, total, liveUsd }: Report): void {
  print(`${bold(oneLine(factory))} ${dim(`${since} to ${today}`)}`);
  printTable(
    [
      [by.toUpperCase(), 'RUNS', 'TOKENS IN', 'OUT', 'CACHED', 'COST'].map(dim),
      ...rows.map((row) => [oneLine(row.key ?? '(none)'), ...cells(row)]),
      ['Total', ...cells(total)].map(bold),
    ],
    { right: [1, 2, 3, 4, 5] },
  );
  if (total.estimatedRuns > 0)
    printWrapped(`~ is an estimate: ${counted(total.estimatedRuns, 'run')} priced from tokens.`);
  if (total.unreportedRuns > 0) {
    printWrapped(
      `≥ is a lower bound: ${counted(total.unreportedRuns, 'run')} reported no cost. The rails count ${usd(total.chargedUsd)} in all.`,
    );
  }
  if (liveUsd > 0) printWrapped(`Live runs have spent ${usd(liveUsd)} more so far.`);
}

export const run = (options: GlobalOptions & { by: Report['by']; days: number }): Promise<void> =>
  withTower(options, async ({ api, factory }) => {
    const report = await api.factories.costs.query({
      factory: await factory(),
      by: options.by,
      days: options.days,
    });
    if (options.json) printJson(report);
    else printCosts(report);
  });
