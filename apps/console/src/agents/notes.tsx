import { Button, CodeBlock, Empty, Panel } from '@layover/ui';
import { keepPreviousData, useInfiniteQuery, useQuery } from '@tanstack/react-query';
import { BookOpen, History } from 'lucide-react';
import { trpc } from '@/api/client.ts';
import { fixed } from '@/api/refresh.ts';
import { download } from '@/common/download.ts';
import { byCursor, Loaded, Paged } from '@/common/loaded.tsx';
import { When } from '@/common/time.tsx';
import { useAddress } from '@/common/use-address.ts';
import { useDraft } from '@/common/use-draft.ts';
import { useSession } from '@/shell/session.tsx';
import { draftOf, type NotesDraft, NotesEditor } from './notes-editor.tsx';

/** An agent's memory or, with no agent, the Logbook. */
export function Notes({ agent }: { agent?: string }) {
  const { factory, may } = useSession();
  const [revision, setRevision] = useAddress('revision');
  const shelf = { factory, agent };
  const history = useInfiniteQuery(
    trpc.memory.history.infiniteQueryOptions({ ...shelf, limit: 15 }, byCursor),
  );
  // The text can be megabytes, so it is fetched only when there is a new revision.
  const newest = useQuery(trpc.memory.history.queryOptions({ ...shelf, limit: 1 }));
  const wanted = revision ? Number(revision) : newest.data && (newest.data.items[0]?.revision ?? 0);
  const query = useQuery(
    trpc.memory.show.queryOptions(
      { ...shelf, revision: wanted },
      { ...fixed, gcTime: 0, enabled: wanted !== undefined, placeholderData: keepPreviousData },
    ),
  );
  const [draft, keepDraft] = useDraft<NotesDraft>('notes', shelf);
  const shown = query.data;
  return (
    <div className="grid items-start gap-4 xl:grid-cols-[minmax(0,1fr)_20rem]">
      <Panel
        title={revision ? `As of revision ${revision}` : 'Notes'}
        actions={
          shown &&
          !draft && (
            <>
              {shown.text && (
                <Button
                  small
                  onClick={() => download(`${agent ?? 'logbook'}.md`, 'text/markdown', shown.text)}
                >
                  Export
                </Button>
              )}
              {revision ? (
                <Button small onClick={() => setRevision(undefined)}>
                  Show the latest
                </Button>
              ) : (
                may('operator') && (
                  <Button small disabled={query.isPlaceholderData} onClick={() => keepDraft(draftOf(shown))}>
                    Edit
                  </Button>
                )
              )}
            </>
          )
        }
      >
        {draft ? (
          <NotesEditor shelf={shelf} draft={draft} onChange={keepDraft} />
        ) : (
          <Loaded query={wanted === undefined ? { ...newest, data: undefined } : query}>
            {({ text }) =>
              text ? (
                <CodeBlock>{text}</CodeBlock>
              ) : (
                <Empty icon={BookOpen} title="Nothing is written yet">
                  {agent
                    ? `What ${agent} notes here is given to its later runs.`
                    : 'Every agent can read this and add to it.'}
                </Empty>
              )
            }
          </Loaded>
        )}
      </Panel>
      <Panel title="History">
        <Paged query={history} empty={<Empty icon={History} title="No changes" />}>
          {(entries) => (
            <ol className="divide-y">
              {entries.map((entry) => (
                <li key={entry.revision}>
                  <button
                    type="button"
                    className="block w-full px-4 py-2.5 text-left -outline-offset-2 hover:bg-canvas"
                    onClick={() => setRevision(String(entry.revision))}
                  >
                    <span className="block truncate">{entry.preview || 'Emptied'}</span>
                    <span className="block truncate text-faint text-xs">
                      {entry.kind === 'edit' ? 'Edited' : 'Noted'} by {entry.author} <When at={entry.at} />
                    </span>
                  </button>
                </li>
              ))}
            </ol>
          )}
        </Paged>
      </Panel>
    </div>
  );
}
