import { CodeBlock, Panel } from '@layover/ui';
import { useQuery } from '@tanstack/react-query';
import { CheckCheck } from 'lucide-react';
import { useState } from 'react';
import { trpc } from '@/api/client.ts';
import type { InboxItem } from '@/api/types.ts';
import { Link } from '@/common/link.tsx';
import { Loaded } from '@/common/loaded.tsx';
import { Sentence } from '@/common/sentence.tsx';
import { When } from '@/common/time.tsx';
import { useAddress } from '@/common/use-address.ts';
import { useFactoryOf, useSession } from '@/shell/session.tsx';
import { Answers } from './answers.tsx';
import { FlightApproval } from './flight-approval.tsx';
import { ItemMeta } from './item-line.tsx';
import { KindIcon } from './kinds.tsx';

/** The detail of these kinds only names the command that does what the buttons do. */
const toldByButtons: InboxItem['kind'][] = ['held', 'failed'];

function Settled({ item: { settledAt, settledBy, reply } }: { item: InboxItem }) {
  if (!settledAt) return null;
  return (
    <>
      <p role="status" className="wrap-anywhere flex gap-2 rounded-md bg-good-wash p-2.5 text-good">
        <CheckCheck className="mt-0.5" />
        <span>
          {settledBy ? `${settledBy} settled this` : 'Its cause went away'} <When at={settledAt} />.
        </span>
      </p>
      {reply && <CodeBlock boxed>{reply}</CodeBlock>}
    </>
  );
}

export function ItemDetail({ id, onSettled }: { id: string; onSettled(): void }) {
  const query = useQuery(trpc.inbox.show.queryOptions({ id }));
  const operates = useSession().may('operator');
  // Someone who is in the middle of an answer keeps it when another person settles the item.
  const [typed, setTyped] = useState(false);
  // An item that is shown only because it is the newest must not undo a choice of factory.
  const [named] = useAddress('item');
  useFactoryOf(named && (query.data?.factory ?? undefined));
  return (
    <Panel>
      <Loaded query={query}>
        {(item) => (
          <article className="flex flex-col gap-4 p-4 sm:p-5" onInput={() => setTyped(true)}>
            <div className="flex items-center gap-2.5">
              <KindIcon kind={item.kind} />
              <ItemMeta item={item} />
            </div>
            <h2 className="wrap-anywhere font-semibold text-lg leading-snug tracking-tight">
              <Sentence>{item.summary}</Sentence>
            </h2>
            {item.detail && !toldByButtons.includes(item.kind) && (
              <p className="wrap-anywhere whitespace-pre-wrap text-soft">
                <Sentence>{item.detail}</Sentence>
              </p>
            )}
            <p className="flex flex-wrap gap-x-4 gap-y-1 text-soft empty:hidden">
              {item.itineraryId && (
                <Link className="link max-w-full truncate" href={`/itineraries/${item.itineraryId}`}>
                  {item.itineraryTitle}
                </Link>
              )}
              {item.runId && (
                <Link className="link" href={`/runs/${item.runId}`}>
                  Read the run
                </Link>
              )}
              {item.kind === 'version' && (
                <Link className="link" factory={item.factory} href={`/factory?version=${item.subject}`}>
                  See the changes
                </Link>
              )}
            </p>
            <Settled item={item} />
            {item.kind === 'approval' && item.subject ? (
              <FlightApproval
                id={id}
                flightId={item.subject}
                open={operates && (typed || !item.settledAt)}
                onSettled={onSettled}
              />
            ) : (
              operates && (typed || !item.settledAt) && <Answers item={item} onSettled={onSettled} />
            )}
            {!operates && !item.settledAt && (
              <p className="text-faint">An operator or an admin can settle this.</p>
            )}
          </article>
        )}
      </Loaded>
    </Panel>
  );
}
