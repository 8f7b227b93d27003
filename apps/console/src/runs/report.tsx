import { Badge, CodeBlock } from '@layover/ui';
import type { Report } from '@/api/types.ts';
import { When } from '@/common/time.tsx';

export function ReportBody({
  report: { headline, body, outcome, data, agent, createdAt },
}: {
  report: Report;
}) {
  return (
    <div className="wrap-anywhere space-y-2 p-4">
      <p className="font-semibold text-base">
        {headline} {outcome && <Badge tone={outcome === 'success' ? 'good' : 'bad'}>{outcome}</Badge>}
      </p>
      {body && <p className="whitespace-pre-wrap text-soft">{body}</p>}
      {data !== undefined && <CodeBlock boxed>{JSON.stringify(data, null, 2)}</CodeBlock>}
      <p className="text-faint text-xs">
        {agent}, <When at={createdAt} />
      </p>
    </div>
  );
}
