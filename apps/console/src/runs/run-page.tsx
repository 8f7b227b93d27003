'use client';
import { buttonClass, Tabs } from '@layover/ui';
import { useQuery } from '@tanstack/react-query';
import { useParams, useRouter } from 'next/navigation';
import { useEffect, useState } from 'react';
import { trpc } from '@/api/client.ts';
import type { Outputs } from '@/api/types.ts';
import { Link } from '@/common/link.tsx';
import { Loaded } from '@/common/loaded.tsx';
import { Page } from '@/common/page.tsx';
import { Standing } from '@/common/state.tsx';
import { useAddress } from '@/common/use-address.ts';
import { useFactoryOf } from '@/shell/session.tsx';
import { Transcript } from '@/transcript/transcript.tsx';
import { RunActions } from './run-actions.tsx';
import { RunFacts } from './run-facts.tsx';
import { Diff, Payload, Reports } from './run-records.tsx';

function RunView({ run }: { run: Outputs['runs']['show'] }) {
  const { id, agent, itineraryId, task, status, detail } = run;
  const [tab, setTab] = useAddress('tab');
  const itinerary = useQuery(trpc.itineraries.show.queryOptions({ id: itineraryId })).data;
  const latest = itinerary?.runs.findLast((each) => each.task === task)?.id;
  const successor = latest === id ? undefined : latest;

  // Whoever steers or retries wants to watch what comes of it.
  const [follows, setFollows] = useState(false);
  const router = useRouter();
  useEffect(() => {
    if (follows && successor) router.push(`/runs/${successor}${location.search}`);
  }, [follows, successor, router]);

  return (
    <Page
      name={agent}
      above={
        <Link href={`/itineraries/${itineraryId}`} className="link">
          {itinerary?.title ?? 'Itinerary'}
        </Link>
      }
      about={<Standing state={status} detail={detail} />}
      actions={
        <>
          {successor && (
            <Link href={`/runs/${successor}`} className={buttonClass()}>
              Open the run that replaced it
            </Link>
          )}
          <RunActions run={run} replaced={Boolean(successor)} onReplace={() => setFollows(true)} />
        </>
      }
    >
      <div className="grid items-start gap-4 xl:grid-cols-[minmax(0,1fr)_18rem]">
        <Tabs
          value={tab}
          onChange={setTab}
          tabs={[
            { id: 'transcript', label: 'Transcript', content: <Transcript id={id} /> },
            { id: 'payload', label: 'Payload', content: <Payload id={id} /> },
            { id: 'report', label: 'Report', content: <Reports reports={run.reports} /> },
            { id: 'diff', label: 'Diff', content: <Diff id={id} trouble={run.workspace?.trouble} /> },
          ]}
        />
        <RunFacts run={run} />
      </div>
    </Page>
  );
}

export function RunPage() {
  const { id } = useParams<{ id: string }>();
  const query = useQuery(trpc.runs.show.queryOptions({ id }));
  useFactoryOf(query.data?.factory);
  return <Loaded query={query}>{(run) => <RunView key={run.id} run={run} />}</Loaded>;
}
