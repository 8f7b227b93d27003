import { Panel, Term } from '@layover/ui';
import { useQuery } from '@tanstack/react-query';
import { trpc } from '@/api/client.ts';
import { Link } from '@/common/link.tsx';
import { Loaded } from '@/common/loaded.tsx';
import { ItineraryTable, NoItineraries } from '@/itineraries/itinerary-table.tsx';

export function Recent({ factory }: { factory: string }) {
  return (
    <Panel
      title={
        <>
          Latest <Term word="Itinerary">itineraries</Term>
        </>
      }
      actions={
        <Link href="/itineraries" className="link">
          See all
        </Link>
      }
    >
      <Loaded query={useQuery(trpc.itineraries.list.queryOptions({ factory, limit: 6 }))}>
        {({ items }) => (items.length > 0 ? <ItineraryTable items={items} brief /> : <NoItineraries />)}
      </Loaded>
    </Panel>
  );
}
