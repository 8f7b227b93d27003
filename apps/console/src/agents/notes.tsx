import { Button, CodeBlock, Empty, Panel, Textarea } from '@layover/ui';
import { useInfiniteQuery, useQuery } from '@tanstack/react-query';
import { BookOpen, History } from 'lucide-react';
import { useState } from 'react';
import { api, trpc } from '@/api/client.ts';
import { refreshNow } from '@/api/refresh.ts';
import { download } from '@/common/download.ts';
import { Form } from '@/common/form.tsx';
import { byCursor, Loaded, Paged } from '@/common/loaded.tsx';
import { When } from '@/common/time.tsx';
import { useAddress } from '@/common/use-address.ts';
import { useLeaveWarning } from '@/common/use-leave-warning.ts';
import { useSession } from '@/shell/session.tsx';

/** An agent's memory or, with no agent, the Logbook. */
export function Notes({ agent }: { agent?: string }) {
  const { factory, may } = useSession();
  const [revision, setRevision] = useAddress('revision');
  const query = useQuery(
    trpc.memory.show.queryOptions({ factory, agent, revision: revision ? Number(revision) : undefined }),
  );
  const history = useInfiniteQuery(
    trpc.memory.history.infiniteQueryOptions({ factory, agent, limit: 15 }, byCursor),
  );
  const [editing, setEditing] = useState<{ text: string; revision: number }>();
  useLeaveWarning(editing !== undefined);
  const close = () => setEditing(undefined);
  const shown = query.data;
  return (
    <div className="grid items-start gap-4 xl:grid-cols-[minmax(0,1fr)_20rem]">
      <Panel
        title={revision ? `As of revision ${revision}` : 'Notes'}
        actions={
          shown &&
          !editing && (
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
                  <Button small onClick={() => setEditing(shown)}>
                    Edit
                  </Button>
                )
              )}
            </>
          )
        }
      >
        {editing ? (
          <div className="p-4">
            <Form
              submit="Save"
              done="Saved"
              beside={
                <Button look="quiet" onClick={close}>
                  Discard
                </Button>
              }
              onSubmit={(field) =>
                api.memory.edit
                  .mutate({ factory, agent, text: field('text'), basedOn: editing.revision })
                  // Or the next edit could start from the text before this one.
                  .then(refreshNow)
                  .then(close)
              }
            >
              <Textarea
                name="text"
                aria-label="Notes"
                rows={18}
                autoFocus
                defaultValue={editing.text}
                className="font-mono"
              />
              <p className="text-faint text-xs">Notes that agents add meanwhile are kept after your text.</p>
            </Form>
          </div>
        ) : (
          <Loaded query={query}>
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
