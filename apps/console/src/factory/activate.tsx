import { Checkbox } from '@layover/ui';
import { useQuery } from '@tanstack/react-query';
import { api, trpc } from '@/api/client.ts';
import type { Version } from '@/api/types.ts';
import { Ask } from '@/common/form-dialog.tsx';
import { dollars, shortHash } from '@/common/format.ts';

export function Acknowledge({ worstCase: { day } }: Pick<Version, 'worstCase'>) {
  return (
    <Checkbox name="acknowledge" required>
      I accept that it may spend{' '}
      <strong className="text-bad">
        {day.limitUsd === null ? 'without limit' : `up to ${dollars(day.limitUsd)} a day`}
      </strong>
      .
    </Checkbox>
  );
}

export function Activate({
  factory,
  id,
  onDone,
}: {
  factory: string | undefined;
  id: string;
  onDone?(): void;
}) {
  const version = useQuery(trpc.versions.show.queryOptions({ factory, version: id })).data;
  if (!version || version.state === 'active') return null;
  const verb = version.state === 'former' ? 'Roll back' : 'Activate';
  return (
    <Ask
      needs="admin"
      label={verb}
      button={{ look: 'primary' }}
      title={`Make ${shortHash(version.hash)} the active version`}
      description="New work uses it at once. An itinerary that is under way keeps the version it began with."
      submit={verb}
      done="The version is active"
      onSubmit={(field) =>
        api.versions.activate
          .mutate({ factory, version: id, acknowledge: field('acknowledge') !== '' })
          .then(onDone)
      }
    >
      {version.dangerous && !version.acknowledged && <Acknowledge worstCase={version.worstCase} />}
    </Ask>
  );
}
