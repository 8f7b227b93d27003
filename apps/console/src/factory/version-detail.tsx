import { CodeBlock, CopyButton, Panel, Tabs } from '@layover/ui';
import { useQuery } from '@tanstack/react-query';
import { api, trpc } from '@/api/client.ts';
import type { Version } from '@/api/types.ts';
import { Action } from '@/common/action.tsx';
import { shortHash } from '@/common/format.ts';
import { Loaded } from '@/common/loaded.tsx';
import { State } from '@/common/state.tsx';
import { When } from '@/common/time.tsx';
import { useAddress } from '@/common/use-address.ts';
import { Activate } from './activate.tsx';
import { Changes } from './changes.tsx';
import { WorstCase } from './worst-case.tsx';

/** A former version is compared with the active one, because that is what rolling back would change. */
function VersionChanges({
  version: { factory, id, state },
  activeId,
}: {
  version: Version;
  activeId: string | undefined;
}) {
  const against = state === 'former' ? activeId : undefined;
  return (
    <Loaded query={useQuery(trpc.versions.diff.queryOptions({ factory, version: id, against }))}>
      {(diff) => (
        <Changes
          diff={diff}
          title={
            against
              ? 'What rolling back would change'
              : diff.from
                ? `Changes since ${shortHash(diff.from.hash)}`
                : 'All of it is new'
          }
        />
      )}
    </Loaded>
  );
}

export function VersionDetail({ version, activeId }: { version: Version; activeId: string | undefined }) {
  const { factory, id, hash, state, author, createdAt, reviewed, files } = version;
  const [tab, setTab] = useAddress('tab');
  const named = { factory, version: id };
  return (
    <div className="min-w-0 space-y-3">
      <Panel className="flex flex-wrap items-center gap-2 p-4">
        <div className="min-w-0 flex-[1_1_14rem]">
          <h2 className="flex items-center gap-2 font-mono font-semibold text-base">
            {shortHash(hash)} <State of={state} />
          </h2>
          <p className="wrap-anywhere text-faint">
            By {author} <When at={createdAt} />. {reviewed ? `Reviewed by ${reviewed.by}.` : 'Not reviewed.'}
          </p>
        </div>
        {state === 'active' && !reviewed && (
          <Action look="primary" run={() => api.versions.review.mutate(named)} done="Marked reviewed">
            Mark reviewed
          </Action>
        )}
        <Activate factory={factory} id={id} />
        {state === 'proposed' && (
          <Action needs="admin" run={() => api.versions.reject.mutate(named)} done="Rejected">
            Reject
          </Action>
        )}
      </Panel>
      <Tabs
        value={tab}
        onChange={setTab}
        tabs={[
          {
            id: 'changes',
            label: 'Changes',
            content: <VersionChanges version={version} activeId={activeId} />,
          },
          { id: 'worst-case', label: 'Worst case', content: <WorstCase version={version} /> },
          {
            id: 'files',
            label: 'Files',
            content: Object.entries(files).map(([name, text]) => (
              <Panel key={name} title={name} actions={<CopyButton text={text} />}>
                <CodeBlock>{text}</CodeBlock>
              </Panel>
            )),
          },
        ]}
      />
    </div>
  );
}
