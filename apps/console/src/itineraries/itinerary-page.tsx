'use client';
import { Count, Panel } from '@layover/ui';
import { useQuery } from '@tanstack/react-query';
import { useParams } from 'next/navigation';
import { api, trpc } from '@/api/client.ts';
import type { Itinerary } from '@/api/types.ts';
import { Ask } from '@/common/form-dialog.tsx';
import { Link } from '@/common/link.tsx';
import { Loaded } from '@/common/loaded.tsx';
import { Page } from '@/common/page.tsx';
import { Standing } from '@/common/state.tsx';
import { aboutDismissing, settleAll } from '@/inbox/bulk.tsx';
import { ItemLinks } from '@/inbox/item-line.tsx';
import { paintPath } from '@/map/paint.ts';
import { RouteMap } from '@/map/route-map.tsx';
import { ReportBody } from '@/runs/report.tsx';
import { useFactoryOf } from '@/shell/session.tsx';
import { About, Barriers } from './about.tsx';
import { Family } from './family.tsx';
import { Flights } from './flights.tsx';
import { Rails } from './rails.tsx';
import { Timeline } from './timeline.tsx';

function ItineraryView({ itinerary }: { itinerary: Itinerary }) {
  const { id, title, state, detail, endedAt, result, factory, versionId } = itinerary;
  const items = useQuery(trpc.inbox.list.queryOptions({ itineraryId: id })).data?.items ?? [];
  return (
    <Page
      name={title}
      above={
        <Link href="/itineraries" className="link">
          Itineraries
        </Link>
      }
      about={<Standing state={state} detail={detail} />}
      actions={
        endedAt ? (
          items.length > 0 && (
            <Ask
              label="Dismiss"
              title="Dismiss this itinerary"
              description={`It leaves the inbox. ${aboutDismissing}`}
              submit="Dismiss"
              done="Dismissed"
              onSubmit={() => settleAll(items, 'resolve')}
            />
          )
        ) : (
          <Ask
            label="Cancel itinerary"
            title="Cancel this itinerary"
            description="Its live runs are ended and its waiting work is dropped. This cannot be undone."
            submit="Cancel it"
            look="danger"
            done="Cancelled"
            onSubmit={() => api.itineraries.cancel.mutate({ id })}
          />
        )
      }
    >
      {items.length > 0 && (
        <Panel
          title={
            <>
              Needs you <Count of={items.length} />
            </>
          }
        >
          <ItemLinks items={items} />
        </Panel>
      )}
      <RouteMap title="Path" factory={factory} version={versionId} paint={paintPath(itinerary)} />
      <div className="grid items-start gap-4 xl:grid-cols-[minmax(0,1fr)_20rem]">
        <div className="min-w-0 space-y-4">
          {result && (
            <Panel title={endedAt ? 'Result' : 'Latest report'}>
              <ReportBody report={result} />
            </Panel>
          )}
          <Timeline itinerary={itinerary} />
          <Family id={id} />
          <Flights word="Layover" flights={itinerary.layovers} />
          <Flights word="Flight" flights={itinerary.flights} />
        </div>
        <div className="min-w-0 space-y-4">
          <Barriers itinerary={itinerary} />
          <Rails itinerary={itinerary} />
          <About itinerary={itinerary} />
        </div>
      </div>
    </Page>
  );
}

export function ItineraryPage() {
  const { id } = useParams<{ id: string }>();
  const query = useQuery(trpc.itineraries.show.queryOptions({ id }));
  useFactoryOf(query.data?.factory);
  return <Loaded query={query}>{(itinerary) => <ItineraryView itinerary={itinerary} />}</Loaded>;
}
