'use client';
import { Empty, Input, Panel, Select, Term } from '@layover/ui';
import { keepPreviousData, useInfiniteQuery } from '@tanstack/react-query';
import { SearchX } from 'lucide-react';
import { trpc } from '@/api/client.ts';
import { byCursor, Paged } from '@/common/loaded.tsx';
import { Page } from '@/common/page.tsx';
import { states } from '@/common/state.tsx';
import { useAddress } from '@/common/use-address.ts';
import { useDebounced } from '@/common/use-debounced.ts';
import { useSession, useStatus } from '@/shell/session.tsx';
import { ItineraryTable, NoItineraries } from './itinerary-table.tsx';

const choices = [
  'working',
  'awaiting_human',
  'halted',
  'stalled',
  'failed',
  'finished',
  'cancelled',
] as const;

export function ItinerariesPage() {
  const { factory } = useSession();
  const [typed, setTyped] = useAddress('search');
  const [named, setState] = useAddress('state');
  const [pipeline, setPipeline] = useAddress('pipeline');
  const search = useDebounced(typed?.trim(), 150) || undefined;
  const state = choices.find((choice) => choice === named);
  const query = useInfiniteQuery(
    trpc.itineraries.list.infiniteQueryOptions(
      { factory, search, state, pipeline },
      { ...byCursor, placeholderData: keepPreviousData },
    ),
  );
  const pipelines = useStatus().data?.pipelines ?? [];
  return (
    <Page
      name="Itineraries"
      title={<Term word="Itinerary">Itineraries</Term>}
      actions={
        <>
          <Input
            type="search"
            aria-label="Search titles"
            placeholder="Search titles"
            className="max-sm:w-full"
            defaultValue={typed}
            onChange={(event) => setTyped(event.target.value)}
          />
          <Select aria-label="State" value={state ?? ''} onChange={(event) => setState(event.target.value)}>
            <option value="">Every state</option>
            {choices.map((choice) => (
              <option key={choice} value={choice}>
                {states[choice][0]}
              </option>
            ))}
          </Select>
          <Select
            aria-label="Pipeline"
            className="w-40"
            value={pipeline ?? ''}
            onChange={(event) => setPipeline(event.target.value)}
          >
            <option value="">Every pipeline</option>
            {pipelines.map(({ name }) => (
              <option key={name}>{name}</option>
            ))}
          </Select>
        </>
      }
    >
      <Panel>
        <Paged
          query={query}
          empty={
            search || state || pipeline ? (
              <Empty icon={SearchX} title="Nothing matches">
                Try other words, or fewer filters.
              </Empty>
            ) : (
              <NoItineraries />
            )
          }
        >
          {(items) => <ItineraryTable items={items} />}
        </Paged>
      </Panel>
    </Page>
  );
}
