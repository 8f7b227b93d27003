import { Checkbox, Field, Textarea } from '@layover/ui';
import { Navigation, RotateCw } from 'lucide-react';
import { api } from '@/api/client.ts';
import type { Run } from '@/api/types.ts';
import { Ask } from '@/common/form-dialog.tsx';

interface Props {
  run: Run;
  /** The buttons go, but an open dialog stays, with what was typed in it. */
  replaced: boolean;
  /** Told when this person has asked for a run that replaces this one. */
  onReplace(): void;
}

export function RunActions({ run: { id, agent, endedAt }, replaced, onReplace }: Props) {
  return (
    <>
      {endedAt ? (
        <Ask
          label="Retry"
          button={{ icon: RotateCw, hidden: replaced }}
          title={`Run ${agent} again`}
          description="A fresh run is told what this one did. It costs a hop."
          submit="Retry"
          done="Queued again"
          onSubmit={(field) => api.runs.retry.mutate({ id, latest: field('latest') !== '' }).then(onReplace)}
        >
          <Checkbox name="latest">Move the itinerary to the factory’s active version</Checkbox>
        </Ask>
      ) : (
        <Ask
          label="Cancel run"
          title={`Cancel this run of ${agent}`}
          description="Its process is ended, and nothing replaces it."
          submit="Cancel it"
          look="danger"
          done="Cancelled"
          onSubmit={() => api.itineraries.cancel.mutate({ id })}
        />
      )}
      <Ask
        label="Steer"
        button={{ icon: Navigation, hidden: replaced }}
        title={`Steer ${agent}`}
        description="A fresh run takes over from this one. Your instruction overrides the original request."
        submit="Steer"
        done="Steered"
        onSubmit={(field) => api.runs.steer.mutate({ id, text: field('text') }).then(onReplace)}
      >
        <Field label="Instruction">
          <Textarea name="text" required rows={5} />
        </Field>
      </Ask>
    </>
  );
}
