import { Empty, Panel, Switch, Term } from '@layover/ui';
import { PlaneTakeoff } from 'lucide-react';
import { api } from '@/api/client.ts';
import type { FactoryStatus } from '@/api/types.ts';
import { useAction } from '@/common/action.tsx';
import { counted, dollars } from '@/common/format.ts';
import { When } from '@/common/time.tsx';
import { useSession } from '@/shell/session.tsx';

function Pipeline({ factory, pipeline }: { factory: string; pipeline: FactoryStatus['pipelines'][number] }) {
  const { name, on, description, nextTickAt, skipsInARow, reserve } = pipeline;
  const flip = useAction(
    () => api.factories.switchPipeline.mutate({ factory, pipeline: name, on: !on }),
    `${name} is switched ${on ? 'off' : 'on'}`,
  );
  return (
    <li className="row">
      <span className="min-w-0 flex-1">
        <span className="block truncate font-medium">{name}</span>
        <span className="block truncate text-faint text-xs">{description}</span>
      </span>
      <span className="text-right text-faint text-xs *:block">
        {on ? nextTickAt && <When at={nextTickAt} /> : <span>Off</span>}
        {skipsInARow > 0 && <span className="text-warn">{counted(skipsInARow, 'tick')} skipped</span>}
        {reserve && (
          <span>
            {dollars(reserve.spentUsd)} of {dollars(reserve.limitUsd)}
          </span>
        )}
      </span>
      {useSession().may('operator') && (
        <Switch aria-label={`Pipeline ${name}`} checked={on} onCheckedChange={() => flip.mutate()} />
      )}
    </li>
  );
}

export function Pipelines({ status: { factory, pipelines } }: { status: FactoryStatus }) {
  return (
    <Panel title={<Term word="Pipeline">Pipelines</Term>}>
      {pipelines.length === 0 ? (
        <Empty icon={PlaneTakeoff} title="No pipelines">
          Work goes straight to an entry agent.
        </Empty>
      ) : (
        <ul className="divide-y">
          {pipelines.map((pipeline) => (
            <Pipeline key={pipeline.name} factory={factory} pipeline={pipeline} />
          ))}
        </ul>
      )}
    </Panel>
  );
}
