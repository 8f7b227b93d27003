import { Field, Input } from '@layover/ui';
import { api } from '@/api/client.ts';
import { Ask } from '@/common/form-dialog.tsx';

const rails = [
  { name: 'fuelUsd', label: 'More Fuel, in dollars', holds: ['fuel'], usual: 5, step: 0.01 },
  { name: 'hops', label: 'More Hops', holds: ['hops'], usual: 4, step: 1 },
  { name: 'runs', label: 'More runs', holds: ['runs'], usual: 8, step: 1 },
  { name: 'spawns', label: 'More spawns', holds: ['spawns', 'generations'], usual: 1, step: 1 },
];

/** The rail that holds the work comes filled in. */
export function Extend({ id, heldBy, onDone }: { id: string; heldBy?: string | null; onDone?(): void }) {
  return (
    <Ask
      needs="admin"
      label="Extend"
      button={heldBy ? { look: 'primary' } : { small: true }}
      title="Extend the rails"
      description="These are added to this itinerary’s limits, and held work goes on."
      submit="Extend"
      done="Extended"
      onSubmit={(field) =>
        api.itineraries.extend
          .mutate({
            id,
            ...Object.fromEntries(rails.map(({ name }) => [name, Number(field(name)) || undefined])),
          })
          .then(onDone)
      }
    >
      <div className="grid grid-cols-2 gap-3">
        {rails.map(({ name, label, holds, usual, step }) => (
          <Field key={name} label={label}>
            <Input
              name={name}
              type="number"
              min={0}
              step={step}
              defaultValue={holds.includes(heldBy ?? '') ? usual : ''}
            />
          </Field>
        ))}
      </div>
    </Ask>
  );
}
