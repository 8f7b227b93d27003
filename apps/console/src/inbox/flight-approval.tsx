import { Button, CodeBlock, Field, Input, Textarea } from '@layover/ui';
import { useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import { api, trpc } from '@/api/client.ts';
import { Action } from '@/common/action.tsx';
import { Form } from '@/common/form.tsx';
import { Ask } from '@/common/form-dialog.tsx';
import { Loaded } from '@/common/loaded.tsx';

interface Props {
  id: string;
  flightId: string;
  open: boolean;
  onSettled(): void;
}

/** The buttons come with the body, so that nobody approves what they have not been shown. */
export function FlightApproval({ id, flightId, open, onSettled }: Props) {
  const query = useQuery(trpc.itineraries.flightBody.queryOptions({ id: flightId }));
  const [editing, setEditing] = useState(false);
  const approve = (body?: string) => api.inbox.approve.mutate({ id, body }).then(onSettled);
  return (
    <Loaded query={query}>
      {({ body }) =>
        editing && open ? (
          <Form
            submit="Approve as edited"
            done="Approved"
            onSubmit={(field) => approve(field('body'))}
            beside={
              <Button look="quiet" onClick={() => setEditing(false)}>
                Discard the edit
              </Button>
            }
          >
            <Field label="What the flight carries">
              <Textarea name="body" rows={12} required autoFocus defaultValue={body} className="font-mono" />
            </Field>
          </Form>
        ) : (
          <>
            <CodeBlock boxed>{body}</CodeBlock>
            {open && (
              <div className="flex flex-wrap gap-2">
                <Action look="primary" hotkey="a" run={() => approve()} done="Approved">
                  Approve
                </Action>
                <Button onClick={() => setEditing(true)}>Edit first</Button>
                <Ask
                  label="Reject"
                  title="Reject this flight"
                  description="It is cancelled, and its agent does not run."
                  submit="Reject"
                  look="danger"
                  done="Rejected"
                  onSubmit={(field) =>
                    api.inbox.reject.mutate({ id, reason: field('reason') || undefined }).then(onSettled)
                  }
                >
                  <Field label="Reason" hint="Optional.">
                    <Input name="reason" maxLength={1000} />
                  </Field>
                </Ask>
              </div>
            )}
          </>
        )
      }
    </Loaded>
  );
}
