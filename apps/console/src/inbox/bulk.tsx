import { api, messageOf } from '@/api/client.ts';
import type { InboxItem } from '@/api/types.ts';
import { Ask } from '@/common/form-dialog.tsx';
import { counted } from '@/common/format.ts';

const isDecision = ({ kind, category }: InboxItem) =>
  kind === 'approval' || kind === 'learning' || (kind === 'version' && category === 'proposed');

/** One refusal, such as for an item that someone else has settled, does not keep the others from being done. */
export async function settleAll(items: InboxItem[], verb: 'approve' | 'reject' | 'resolve'): Promise<void> {
  const refusals: string[] = [];
  for (const { id } of items)
    await api.inbox[verb].mutate({ id }).catch((error) => refusals.push(messageOf(error)));
  if (refusals.length > 0)
    throw new Error([`${items.length - refusals.length} of ${items.length} done.`, ...refusals].join('\n'));
}

export const aboutDismissing = 'Work that waits for an answer or a retry is let go.';

export function Bulk({ items }: { items: InboxItem[] }) {
  const decisions = items.filter(isDecision);
  const others = items.filter((item) => !isDecision(item));
  const choices = [
    {
      label: 'Approve',
      verb: 'approve',
      fitting: decisions,
      about: 'Flights go on as they were sent, and learnings and versions take effect.',
    },
    {
      label: 'Reject',
      verb: 'reject',
      fitting: decisions,
      about: 'Flights are cancelled, and learnings are dropped for good.',
    },
    { label: 'Dismiss', verb: 'resolve', fitting: others, about: aboutDismissing },
  ] as const;
  return choices.map(
    ({ label, verb, fitting, about }) =>
      fitting.length > 0 && (
        <Ask
          key={verb}
          label={`${label} ${fitting.length}`}
          button={{ small: true }}
          title={`${label} ${counted(fitting.length, 'item')}`}
          description={about}
          submit={label}
          done="Done"
          onSubmit={() => settleAll(fitting, verb)}
        >
          <ul className="list-inside list-disc text-soft">
            {fitting.map(({ id, summary }) => (
              <li key={id} className="truncate">
                {summary}
              </li>
            ))}
          </ul>
        </Ask>
      ),
  );
}
