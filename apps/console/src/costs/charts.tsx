import { cx } from '@layover/ui';
import { useState } from 'react';
import type { Cost, CostReport } from '@/api/types.ts';
import { counted, dollars } from '@/common/format.ts';
import { costText, Money } from '@/common/money.tsx';

const dayMs = 86_400_000;
const bar = (cost: Cost | undefined) => cx('bg-live', cost?.source === 'unreported' && 'hatched');
const dayName = (day: string) =>
  new Date(day).toLocaleDateString(undefined, { month: 'short', day: 'numeric', timeZone: 'UTC' });

/** The next round figure above the highest bar. */
function ceilingOf(usd: number): number {
  const unit = 10 ** Math.floor(Math.log10(Math.max(usd, 0.1)));
  return ([1, 2, 4, 6, 8].find((times) => times * unit >= usd) ?? 10) * unit;
}

export function DayChart({ report: { rows, since, today } }: { report: CostReport }) {
  const byDay = new Map(rows.map((row) => [row.key, row]));
  const days = Array.from({ length: (Date.parse(today) - Date.parse(since)) / dayMs + 1 }, (_, index) =>
    new Date(Date.parse(since) + index * dayMs).toISOString().slice(0, 10),
  );
  const [picked, pick] = useState(today);
  const ceiling = ceilingOf(Math.max(...rows.map(({ cost }) => cost.usd)));
  const row = byDay.get(picked);
  const reading = `${dayName(picked)}: ${row ? `${costText(row.cost)}, ${counted(row.runs, 'run')}` : 'no runs'}`;
  return (
    <div className="p-4">
      <div className="mb-4 flex flex-wrap items-center justify-between gap-2">
        <p className="font-medium tabular-nums">{reading}</p>
        <p className="flex items-center gap-1.5 text-faint text-xs">
          <span className="hatched size-3 rounded-xs bg-live" /> A lower bound
        </p>
      </div>
      <div className="grid grid-cols-[auto_minmax(0,1fr)] gap-x-3 gap-y-2 text-faint text-xs tabular-nums">
        <div className="-my-2 flex flex-col justify-between text-right">
          {[1, 0.5, 0].map((share) => (
            <span key={share}>{dollars(ceiling * share)}</span>
          ))}
        </div>
        <div className="relative flex h-48 border-y outline-live outline-offset-4 before:absolute before:inset-x-0 before:top-1/2 before:border-line before:border-t has-focus-visible:outline-2">
          <input
            type="range"
            className="sr-only"
            aria-label="Day"
            aria-valuetext={reading}
            max={days.length - 1}
            value={days.indexOf(picked)}
            onChange={(event) => pick(days[event.target.valueAsNumber] ?? today)}
          />
          {days.map((day) => (
            <div
              key={day}
              className={cx(
                'relative flex min-w-0 flex-1 items-end justify-center',
                day === picked && 'bg-ink/5',
              )}
              onPointerEnter={() => pick(day)}
            >
              <div
                className={cx('w-2/3 rounded-t-xs', bar(byDay.get(day)?.cost))}
                style={{ height: `${((byDay.get(day)?.cost.usd ?? 0) / ceiling) * 100}%` }}
              />
            </div>
          ))}
        </div>
        <div className="col-start-2 flex justify-between">
          <span>{dayName(since)}</span>
          <span>{dayName(today)}</span>
        </div>
      </div>
    </div>
  );
}

export function Ranking({ report: { rows, by } }: { report: CostReport }) {
  const ranked = rows.toSorted((a, b) => b.cost.usd - a.cost.usd);
  const most = ranked[0]?.cost.usd || 1;
  return (
    <ol className="space-y-3 p-4">
      {ranked.map(({ key, cost, runs }) => (
        <li key={key}>
          <div className="mb-1 flex items-baseline gap-2 tabular-nums">
            <span className="truncate font-medium">{key ?? `No ${by}`}</span>
            <span className="mr-auto whitespace-nowrap text-faint text-xs">{counted(runs, 'run')}</span>
            <Money cost={cost} />
          </div>
          <div
            className={cx('h-1.5 min-w-0.5 rounded-xs', bar(cost))}
            style={{ width: `${(cost.usd / most) * 100}%` }}
          />
        </li>
      ))}
    </ol>
  );
}
