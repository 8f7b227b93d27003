import { Facts, Panel } from '@layover/ui';
import type { Outputs } from '@/api/types.ts';
import { compact, dollars, fullTime } from '@/common/format.ts';
import { agentPath, Link } from '@/common/link.tsx';
import { aboutSource, costText } from '@/common/money.tsx';
import { RunTime } from '@/common/time.tsx';

export function RunFacts({ run }: { run: Outputs['runs']['show'] }) {
  const { cost, chargedUsd, tokens, workspace } = run;
  const count = (value: number) => value > 0 && compact(value);
  const soFar =
    chargedUsd > cost.usd
      ? 'Its CLI has not given a figure yet. Until it does, the rails count a high estimate.'
      : 'So far.';
  return (
    <div className="min-w-0 space-y-4 xl:pt-13.5">
      <Panel title="Cost">
        <div className="px-4 pt-3">
          <p className="font-semibold text-2xl tracking-tight">{costText(cost)}</p>
          <p className="text-faint text-xs">{run.endedAt ? aboutSource[cost.source] : soFar}</p>
        </div>
        <Facts
          of={{
            'Counted by rails': chargedUsd !== cost.usd && dollars(chargedUsd),
            'Input tokens': count(tokens.input),
            'Output tokens': count(tokens.output),
            'Cache read': count(tokens.cacheRead),
            'Cache written': count(tokens.cacheWrite),
          }}
        />
      </Panel>
      <Panel title="Details">
        <Facts
          of={{
            Agent: (
              <Link className="link" href={agentPath(run.agent)}>
                {run.agent}
              </Link>
            ),
            Runner: run.runner,
            Model: run.model,
            Attempt: run.attempt,
            Hop: run.hop,
            Started: fullTime(run.createdAt),
            Time: <RunTime run={run} />,
            'Exit code': run.exitCode,
            Branch: workspace?.branch && <code className="text-xs">{workspace.branch}</code>,
            Folder: workspace && <code className="text-xs">{workspace.folder}</code>,
            Id: <code className="text-xs">{run.id}</code>,
          }}
        />
      </Panel>
    </div>
  );
}
