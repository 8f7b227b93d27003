import { CodeBlock, CopyButton, Empty, Panel, Patch } from '@layover/ui';
import { useQuery } from '@tanstack/react-query';
import { FileDiff, FileText } from 'lucide-react';
import { trpc } from '@/api/client.ts';
import type { Report } from '@/api/types.ts';
import { counted } from '@/common/format.ts';
import { Loaded } from '@/common/loaded.tsx';
import { ReportBody } from './report.tsx';

export function Payload({ id }: { id: string }) {
  const query = useQuery(trpc.runs.payload.queryOptions({ id }));
  const text = query.data?.payload;
  return (
    <Panel title="Exactly what the run was given" actions={text && <CopyButton text={text} />}>
      <Loaded query={query}>
        {() =>
          text ? (
            <CodeBlock>{text}</CodeBlock>
          ) : (
            <Empty icon={FileText} title="No payload">
              Its process has not started.
            </Empty>
          )
        }
      </Loaded>
    </Panel>
  );
}

export function Reports({ reports }: { reports: Report[] }) {
  return (
    <Panel className="divide-y">
      {reports.map((report) => (
        <ReportBody key={report.createdAt + report.headline} report={report} />
      ))}
      {reports.length === 0 && (
        <Empty icon={FileText} title="No report">
          The agent has not reported on this run.
        </Empty>
      )}
    </Panel>
  );
}

export function Diff({ id, trouble }: { id: string; trouble: string | null | undefined }) {
  return (
    <Panel>
      <Loaded query={useQuery(trpc.runs.diff.queryOptions({ id }))}>
        {(diff) =>
          diff?.stat.files ? (
            <>
              <div className="wrap-anywhere space-y-1 border-b p-4">
                <p className="font-semibold">
                  {counted(diff.stat.files, 'file')} changed{' '}
                  <span className="text-good">+{diff.stat.insertions}</span>{' '}
                  <span className="text-bad">−{diff.stat.deletions}</span>
                </p>
                <p className="text-faint text-xs">
                  {diff.isCut && 'It is too long to show whole. '}Saved as <code>{diff.savedRef}</code>.{' '}
                  {trouble}
                </p>
              </div>
              <Patch text={diff.patch} />
            </>
          ) : (
            <Empty icon={FileDiff} title={diff ? 'It changed nothing' : 'No diff'}>
              {trouble ?? (!diff && 'A run that may write to a repository has one when it ends.')}
            </Empty>
          )
        }
      </Loaded>
    </Panel>
  );
}
