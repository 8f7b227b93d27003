'use client';
import { Button, Empty, Panel, Select, Stat } from '@layover/ui';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { ChartColumn } from 'lucide-react';
import { trpc } from '@/api/client.ts';
import type { CostReport } from '@/api/types.ts';
import { useAction } from '@/common/action.tsx';
import { compact, counted, dollars } from '@/common/format.ts';
import { Loaded } from '@/common/loaded.tsx';
import { Money } from '@/common/money.tsx';
import { Page } from '@/common/page.tsx';
import { useAddress } from '@/common/use-address.ts';
import { useSession } from '@/shell/session.tsx';
import { DayChart, Ranking } from './charts.tsx';
import { exportCsv } from './csv.ts';

const periods = [7, 30, 90, 365];

function useCosts(by: CostReport['by'], days: number) {
  const { factory } = useSession();
  return useQuery(
    trpc.factories.costs.queryOptions({ factory, by, days }, { placeholderData: keepPreviousData }),
  );
}

function Breakdown({ by, days }: { by: CostReport['by']; days: number }) {
  const query = useCosts(by, days);
  const report = query.data;
  const save = useAction(async () => report && exportCsv(report), 'Exported');
  const Chart = by === 'day' ? DayChart : Ranking;
  return (
    <Panel
      title={`By ${by}`}
      actions={
        <Button small aria-label={`Export CSV by ${by}`} onClick={() => save.mutate()}>
          Export CSV
        </Button>
      }
    >
      <Loaded query={query}>{(loaded) => <Chart report={loaded} />}</Loaded>
    </Panel>
  );
}

export function CostsPage() {
  const [chosen, choose] = useAddress('days');
  const days = periods.find((each) => String(each) === chosen) ?? 30;
  return (
    <Page
      name="Costs"
      actions={
        <Select aria-label="Period" value={days} onChange={(event) => choose(event.target.value)}>
          {periods.map((each) => (
            <option key={each} value={each}>
              Last {each} days
            </option>
          ))}
        </Select>
      }
    >
      <Loaded query={useCosts('day', days)}>
        {({ total: { cost, runs, tokens, estimatedRuns, unreportedRuns }, liveUsd }) =>
          runs === 0 ? (
            <Panel>
              <Empty icon={ChartColumn} title="Nothing was spent">
                A run is booked when it ends, and none ended in these {days} days.
              </Empty>
            </Panel>
          ) : (
            <>
              <div className="grid grid-cols-2 gap-4 md:grid-cols-4">
                <Stat label="Spent" value={<Money cost={cost} />}>
                  {liveUsd > 0 ? `${dollars(liveUsd)} more is live` : 'By runs that have ended'}
                </Stat>
                <Stat label="Runs" value={runs.toLocaleString('en')}>
                  {estimatedRuns} estimated, {unreportedRuns} unreported
                </Stat>
                <Stat label="Per run" value={<Money cost={{ ...cost, usd: cost.usd / runs }} />}>
                  The mean of {counted(runs, 'run')}
                </Stat>
                <Stat label="Tokens" value={compact(tokens.input + tokens.output)}>
                  And {compact(tokens.cacheRead + tokens.cacheWrite)} cached
                </Stat>
              </div>
              <Breakdown by="day" days={days} />
              <div className="grid items-start gap-4 lg:grid-cols-3">
                <Breakdown by="agent" days={days} />
                <Breakdown by="model" days={days} />
                <Breakdown by="pipeline" days={days} />
              </div>
            </>
          )
        }
      </Loaded>
    </Page>
  );
}
