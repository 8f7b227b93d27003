import { Badge, Empty, Panel, Patch } from '@layover/ui';
import { Equal } from 'lucide-react';
import type { Outputs } from '@/api/types.ts';

type Diff = Pick<Outputs['versions']['diff'], 'changes' | 'text'>;

export function Changes({ diff: { changes, text }, title }: { diff: Diff; title: string }) {
  return (
    <>
      <Panel title={title}>
        {changes.length === 0 && (
          <Empty icon={Equal} title={text ? 'Only comments or layout differ' : 'Nothing differs'} />
        )}
        <ul className="divide-y">
          {changes.map(({ summary, risky }) => (
            <li key={summary} className="row">
              <span className="wrap-anywhere min-w-0 flex-1">{summary}</span>
              {risky && <Badge tone="warn">Risky</Badge>}
            </li>
          ))}
        </ul>
      </Panel>
      {text && (
        <Panel title="As text">
          <Patch text={text} />
        </Panel>
      )}
    </>
  );
}
