import type { CostReport } from '@/api/types.ts';
import { download } from '@/common/download.ts';

export async function exportCsv({ factory, by, since, today, rows }: CostReport): Promise<void> {
  const { stringify } = await import('csv-stringify/browser/esm/sync');
  const records = rows.map(({ key, cost, runs, estimatedRuns, unreportedRuns, tokens }) => ({
    [by]: key,
    usd: cost.usd,
    source: cost.source,
    runs,
    estimated_runs: estimatedRuns,
    unreported_runs: unreportedRuns,
    input_tokens: tokens.input,
    output_tokens: tokens.output,
    cache_read_tokens: tokens.cacheRead,
    cache_write_tokens: tokens.cacheWrite,
  }));
  // A spreadsheet would run a name that starts with = as a formula.
  const text = stringify(records, { header: true, bom: true, escape_formulas: true });
  download(`${factory}-by-${by}-${since}-to-${today}.csv`, 'text/csv', text);
}
