import { Button, type Column, Empty, Table } from '@layover/ui';
import { Route } from 'lucide-react';
import type { ItinerarySummary } from '@/api/types.ts';
import { Link, rowLink } from '@/common/link.tsx';
import { Money } from '@/common/money.tsx';
import { withoutCommand } from '@/common/sentence.tsx';
import { State } from '@/common/state.tsx';
import { Elapsed, When } from '@/common/time.tsx';
import { useSession } from '@/shell/session.tsx';
import { openTrigger } from '@/shell/trigger-dialog.tsx';

const title: Column<ItinerarySummary> = {
  name: 'Title',
  main: true,
  cell: (row) => (
    <>
      <Link href={`/itineraries/${row.id}`} className={rowLink}>
        {row.title}
      </Link>
      <span className="block truncate text-faint text-xs">
        {row.pipeline ?? row.entry} · <When at={row.createdAt} /> · {withoutCommand(row.detail)}
      </span>
    </>
  ),
};

const more: Column<ItinerarySummary>[] = [
  {
    name: 'Started by',
    wide: true,
    cell: (row) => <span className="block max-w-44 truncate text-soft">{row.triggeredBy}</span>,
  },
  {
    name: 'Took',
    wide: true,
    end: true,
    cell: (row) => row.endedAt && <Elapsed from={row.createdAt} to={row.endedAt} />,
  },
];

export function ItineraryTable({ items, brief }: { items: ItinerarySummary[]; brief?: boolean }) {
  return (
    <Table
      rows={items}
      keyOf={({ id }) => id}
      columns={[
        title,
        { name: 'State', cell: (row) => <State of={row.state} /> },
        ...(brief ? [] : more),
        { name: 'Cost', end: true, cell: (row) => <Money cost={row.cost} /> },
      ]}
    />
  );
}

export function NoItineraries() {
  return (
    <Empty
      icon={Route}
      title="No work yet"
      action={useSession().may('operator') && <Button onClick={() => openTrigger()}>Start the first</Button>}
    >
      Each trigger opens an itinerary, which holds all that follows from it.
    </Empty>
  );
}
