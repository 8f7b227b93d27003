import { Meter, Stat, Term } from '@layover/ui';
import { useQuery } from '@tanstack/react-query';
import { trpc } from '@/api/client.ts';
import type { FactoryStatus } from '@/api/types.ts';
import { counted, dollars, formatDuration } from '@/common/format.ts';
import { Money } from '@/common/money.tsx';
import { When } from '@/common/time.tsx';

export function Gauges({
  status: { factory, reserve, slots, queued, pipelines },
}: {
  status: FactoryStatus;
}) {
  const today = useQuery(trpc.factories.costs.queryOptions({ factory, days: 1 })).data;
  const waiting = queued.reduce((sum, { count }) => sum + count, 0);
  const [next] = pipelines
    .flatMap(({ name, on, nextTickAt: at }) => (on && at ? { name, at } : []))
    .sort((a, b) => a.at.localeCompare(b.at));
  return (
    <div className="grid grid-cols-2 gap-4 md:grid-cols-4">
      <Stat
        label={<Term word="Reserve" />}
        value={dollars(reserve.spentUsd)}
        of={reserve.limitUsd === null ? 'no limit' : `of ${dollars(reserve.limitUsd)}`}
      >
        {reserve.limitUsd !== null && (
          <Meter label="Reserve spent" used={reserve.spentUsd} limit={reserve.limitUsd} />
        )}
        <p>Rolling window: {formatDuration(reserve.windowMs)}</p>
      </Stat>
      <Stat label={<Term word="Slots" />} value={slots.used} of={`of ${slots.limit}`}>
        <Meter label="Slots in use" tone="live" {...slots} />
        <p>{waiting > 0 ? `${waiting} queued` : 'Nothing is queued'}</p>
      </Stat>
      <Stat label="Today" value={today ? <Money cost={today.total.cost} /> : '…'}>
        {today &&
          `${counted(today.total.runs, 'run')} ended${today.liveUsd > 0 ? `, ${dollars(today.liveUsd)} more is live` : ''}`}
      </Stat>
      <Stat label="Next tick" value={next ? <When at={next.at} /> : 'None'}>
        <p className="truncate">{next?.name ?? 'No schedule is on'}</p>
      </Stat>
    </div>
  );
}
