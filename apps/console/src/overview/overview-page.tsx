'use client';
import { Count, Empty, Panel, Term } from '@layover/ui';
import { CheckCheck } from 'lucide-react';
import { counted } from '@/common/format.ts';
import { Link } from '@/common/link.tsx';
import { Loaded } from '@/common/loaded.tsx';
import { Page } from '@/common/page.tsx';
import { ItemLinks } from '@/inbox/item-line.tsx';
import { paintLive } from '@/map/paint.ts';
import { RouteMap } from '@/map/route-map.tsx';
import { useStatus, useWaiting } from '@/shell/session.tsx';
import { Gauges } from './gauges.tsx';
import { Pipelines } from './pipelines.tsx';
import { Recent } from './recent.tsx';
import { Running } from './running.tsx';

function headline(open: number | undefined): string {
  if (open === undefined) return 'Overview';
  return open === 0 ? 'Nothing needs you' : `${counted(open, 'thing needs', 'things need')} you`;
}

export function OverviewPage() {
  const waiting = useWaiting();
  const open = waiting.data?.open;
  return (
    <Page name="Overview" title={headline(open)}>
      <Loaded query={useStatus()}>
        {(status) => (
          <>
            <div className="grid gap-4 xl:grid-cols-[minmax(0,3fr)_minmax(0,2fr)]">
              <Panel
                title={
                  <>
                    Needs you <Count of={open} />
                  </>
                }
                actions={
                  <Link href="/inbox" className="link">
                    Open the inbox
                  </Link>
                }
              >
                <Loaded query={waiting}>
                  {({ items }) =>
                    items.length > 0 ? (
                      <ItemLinks items={items} />
                    ) : (
                      <Empty icon={CheckCheck} title="All clear">
                        No question, approval or stopped work is waiting.
                      </Empty>
                    )
                  }
                </Loaded>
              </Panel>
              <Running status={status} />
            </div>
            <Gauges status={status} />
            <RouteMap
              title={
                <>
                  <Term word="Route" /> map
                </>
              }
              factory={status.factory}
              version={status.version.id ?? undefined}
              paint={paintLive(status)}
            />
            <div className="grid items-start gap-4 xl:grid-cols-[minmax(0,3fr)_minmax(0,2fr)]">
              <Recent factory={status.factory} />
              <Pipelines status={status} />
            </div>
          </>
        )}
      </Loaded>
    </Page>
  );
}
