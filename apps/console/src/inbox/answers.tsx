import { buttonClass, Field, Textarea } from '@layover/ui';
import { useRef } from 'react';
import { api } from '@/api/client.ts';
import type { InboxItem } from '@/api/types.ts';
import { Action } from '@/common/action.tsx';
import { Form } from '@/common/form.tsx';
import { Link } from '@/common/link.tsx';
import { useHotkey } from '@/common/use-hotkey.ts';
import { Activate } from '@/factory/activate.tsx';
import { Extend } from '@/itineraries/extend.tsx';
import { useSession } from '@/shell/session.tsx';

interface Props {
  item: InboxItem;
  onSettled(): void;
}

function Reply({ item: { id, kind }, onSettled, children }: Props & { children: React.ReactNode }) {
  const box = useRef<HTMLTextAreaElement>(null);
  useHotkey('r', () => box.current?.focus());
  const isHelp = kind === 'help';
  return (
    <Form
      submit={isHelp ? 'Send answer' : 'Retry with this instruction'}
      look={isHelp ? 'primary' : 'plain'}
      done="Sent"
      beside={children}
      onSubmit={(field) => api.inbox.reply.mutate({ id, text: field('text') }).then(onSettled)}
    >
      <Field
        label={isHelp ? 'Your answer' : 'What to do differently'}
        hint={<span className="max-lg:hidden">R to write, Ctrl+Enter to send.</span>}
      >
        <Textarea ref={box} name="text" required />
      </Field>
    </Form>
  );
}

/** What can be done about an item of any kind but a flight's approval. */
export function Answers({ item, onSettled }: Props) {
  const { id, kind, category, runId, itineraryId, subject } = item;
  const admin = useSession().may('admin');
  const answer = (verb: 'approve' | 'reject' | 'resolve') => () =>
    api.inbox[verb].mutate({ id }).then(onSettled);
  const dismiss = (
    <Action hotkey="e" run={answer('resolve')} done="Dismissed">
      {kind === 'help' && category === 'runner' ? 'Try the runner again' : 'Dismiss'}
    </Action>
  );
  if (kind === 'help' && runId)
    return (
      <Reply item={item} onSettled={onSettled}>
        {dismiss}
      </Reply>
    );
  if ((kind === 'failed' || kind === 'interrupted') && runId) {
    return (
      <Reply item={item} onSettled={onSettled}>
        <Action
          look="primary"
          className="-order-1"
          hotkey="a"
          run={() => api.runs.retry.mutate({ id: runId }).then(onSettled)}
          done="Queued again"
        >
          Retry
        </Action>
        {dismiss}
      </Reply>
    );
  }

  function buttons() {
    if (kind === 'learning') {
      return (
        <>
          <Action look="primary" hotkey="a" run={answer('approve')} done="Approved">
            Approve
          </Action>
          <Action run={answer('reject')} done="Dropped">
            Drop for good
          </Action>
        </>
      );
    }
    if (kind === 'version' && category === 'unreviewed')
      return (
        <Action look="primary" hotkey="a" run={answer('approve')} done="Marked reviewed">
          Mark reviewed
        </Action>
      );
    if (kind === 'version' && subject) {
      return (
        <>
          <Activate factory={item.factory ?? undefined} id={subject} onDone={onSettled} />
          <Action needs="admin" run={answer('reject')} done="Rejected">
            Reject
          </Action>
          {!admin && <p className="text-faint">An admin has to decide.</p>}
        </>
      );
    }
    return (
      <>
        {kind === 'held' && itineraryId && (
          <>
            <Extend id={itineraryId} heldBy={category} onDone={onSettled} />
            <Action
              run={() => api.itineraries.cancel.mutate({ id: itineraryId }).then(onSettled)}
              done="Cancelled"
            >
              Cancel the itinerary
            </Action>
          </>
        )}
        {(kind === 'reserve' || category === 'reserve') && (
          <Link factory={item.factory} href="/factory/edit" className={buttonClass({ look: 'primary' })}>
            Raise the Reserve
          </Link>
        )}
        {dismiss}
        {kind === 'held' && !admin && <p className="text-faint">An admin can extend its rails.</p>}
      </>
    );
  }
  return <div className="flex flex-wrap items-center gap-2">{buttons()}</div>;
}
