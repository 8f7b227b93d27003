import { Checkbox, Field, Input, Select, Textarea } from '@layover/ui';
import { useRouter } from 'next/navigation';
import { api } from '@/api/client.ts';
import type { FactoryStatus } from '@/api/types.ts';
import type { Fields } from '@/common/form.tsx';
import { FormDialog } from '@/common/form-dialog.tsx';
import { setAddress, useAddress } from '@/common/use-address.ts';
import { useSession } from './session.tsx';

/** Without a name, the first way in is chosen. */
export const openTrigger = (name = '*') => setAddress({ trigger: name });

export const waysIn = ({ pipelines, entryAgents }: FactoryStatus) => [
  ...new Set([...pipelines.filter(({ entry, on }) => entry && on).map(({ name }) => name), ...entryAgents]),
];

export function TriggerDialog({ status }: { status: FactoryStatus }) {
  const [asked, choose] = useAddress('trigger');
  const { factory, within } = useSession();
  const router = useRouter();
  if (!asked) return null;
  const ways = waysIn(status);
  const name = ways.includes(asked) ? asked : ways[0];
  const pipeline = status.pipelines.find((each) => each.name === name);
  const flags = Object.entries(pipeline?.flags ?? {});

  async function trigger(field: Fields) {
    const { itineraryId } = await api.itineraries.trigger.mutate({
      factory,
      name: field('name'),
      body: field('body'),
      flags: Object.fromEntries(flags.map(([flag]) => [flag, field(`flag:${flag}`) !== ''])),
      key: field('key') || undefined,
      topic: field('topic') || undefined,
      ref: field('ref') || undefined,
    });
    // After the dialog has closed, whose change of address would cancel this one.
    setTimeout(() => router.push(within(`/itineraries/${itineraryId}`)));
  }

  return (
    <FormDialog
      title="Trigger work"
      description={`Starts an itinerary in ${factory}.`}
      submit="Start"
      onSubmit={trigger}
      onClose={() => choose(undefined)}
    >
      <Field
        label="Pipeline or agent"
        hint={name ? pipeline?.description : 'Every pipeline is switched off.'}
      >
        <Select name="name" required value={name} onChange={(event) => choose(event.target.value)}>
          {ways.map((way) => (
            <option key={way}>{way}</option>
          ))}
        </Select>
      </Field>
      <Field label="What is to be done">
        <Textarea name="body" required autoFocus rows={6} />
      </Field>
      {flags.map(([flag, { default: on, description }]) => (
        <Checkbox key={`${name}:${flag}`} name={`flag:${flag}`} defaultChecked={on}>
          <span className="font-mono text-xs">{flag}</span> <span className="text-faint">{description}</span>
        </Checkbox>
      ))}
      <details>
        <summary className="text-soft">Ref, key and topic</summary>
        <div className="mt-3 grid gap-3 sm:grid-cols-3">
          <Field label="Git ref" hint="Where its tree starts.">
            <Input name="ref" />
          </Field>
          <Field label="Key" hint="One seen before starts nothing.">
            <Input name="key" />
          </Field>
          <Field label="Topic" hint="Wakes a Layover that has it.">
            <Input name="topic" />
          </Field>
        </div>
      </details>
    </FormDialog>
  );
}
