import { CodeBlock, Panel, Term } from '@layover/ui';
import { useQuery } from '@tanstack/react-query';
import { ChevronRight } from 'lucide-react';
import { useState } from 'react';
import { api, trpc } from '@/api/client.ts';
import type { Flight } from '@/api/types.ts';
import { Ask } from '@/common/form-dialog.tsx';
import { Link } from '@/common/link.tsx';
import { Loaded } from '@/common/loaded.tsx';
import { Sentence, withoutCommand } from '@/common/sentence.tsx';
import { State } from '@/common/state.tsx';
import { When } from '@/common/time.tsx';

const cancellable: Flight['state'][] = ['queued', 'held', 'parked', 'waiting'];

function Body({ id }: { id: string }) {
  return (
    <Loaded query={useQuery(trpc.itineraries.flightBody.queryOptions({ id }))}>
      {({ body, original }) => (
        <div className="space-y-2 px-4 pb-3">
          <CodeBlock boxed>{body}</CodeBlock>
          {original !== null && (
            <>
              <p className="text-faint text-xs">Before a person edited it:</p>
              <CodeBlock boxed>{original}</CodeBlock>
            </>
          )}
        </div>
      )}
    </Loaded>
  );
}

function FlightRow({ flight, word }: { flight: Flight; word: string }) {
  const { id, from, to, kind, state, preview, detail, dueAt, createdAt, childId, topic } = flight;
  const [open, setOpen] = useState(false);
  const canCancel = cancellable.includes(state);
  return (
    <li>
      <button
        type="button"
        aria-expanded={open}
        className="row w-full text-left hover:bg-canvas"
        onClick={() => setOpen(!open)}
      >
        <ChevronRight className={open ? 'rotate-90 text-faint' : 'text-faint'} />
        <span className="min-w-0 flex-1">
          <span className="block truncate font-medium">
            {from ?? kind} <span className="text-faint">to</span> {to}{' '}
            {topic && <span className="font-normal text-faint">· {topic}</span>}
          </span>
          <span className="block truncate text-faint text-xs">{preview}</span>
        </span>
        <span className="text-faint text-xs max-sm:hidden">
          <When at={dueAt ?? createdAt} />
        </span>
        <State of={state} />
      </button>
      {(detail || childId || canCancel) && (
        <div className="flex items-center gap-3 pr-4 pb-2.5 pl-11 text-soft text-xs">
          <p className="wrap-anywhere min-w-0 flex-1">
            <Sentence>{withoutCommand(detail ?? '')}</Sentence>{' '}
            {childId && (
              <Link className="link" href={`/itineraries/${childId}`}>
                The itinerary it opened
              </Link>
            )}
          </p>
          {canCancel && (
            <Ask
              label="Cancel"
              button={{ small: true }}
              title={`Cancel this ${word}`}
              description={`${to} will not get it. The rest of the itinerary goes on.`}
              submit="Cancel it"
              look="danger"
              done="Cancelled"
              onSubmit={() => api.itineraries.cancel.mutate({ id })}
            />
          )}
        </div>
      )}
      {open && <Body id={id} />}
    </li>
  );
}

export function Flights({ word, flights }: { word: 'Flight' | 'Layover'; flights: Flight[] }) {
  if (flights.length === 0) return null;
  return (
    <Panel title={<Term word={word}>{word}s</Term>}>
      <ol className="divide-y">
        {flights.map((flight) => (
          <FlightRow key={flight.id} flight={flight} word={word} />
        ))}
      </ol>
    </Panel>
  );
}
