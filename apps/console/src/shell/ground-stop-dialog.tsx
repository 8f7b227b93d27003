import { Checkbox, Field, Input } from '@layover/ui';
import { api } from '@/api/client.ts';
import { FormDialog } from '@/common/form-dialog.tsx';
import { useSession } from './session.tsx';

export function GroundStopDialog({ onClose }: { onClose(): void }) {
  const { factory, factories } = useSession();
  return (
    <FormDialog
      title={`Ground Stop for ${factory}`}
      description="Live runs are ended at once, and nothing starts until someone releases it. Waiting work is kept."
      submit="Stop everything"
      look="danger"
      done="The Ground Stop is engaged"
      onClose={onClose}
      onSubmit={(field) =>
        api.tower.groundStop.mutate({
          factory: field('all') ? undefined : factory,
          reason: field('reason') || undefined,
        })
      }
    >
      <Field label="Reason" hint="Optional. Everyone sees it in the banner.">
        <Input name="reason" maxLength={1000} />
      </Field>
      {factories.length > 1 && <Checkbox name="all">Stop all {factories.length} factories</Checkbox>}
    </FormDialog>
  );
}
