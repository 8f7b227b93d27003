'use client';
import { buttonClass, CodeBlock, Facts, Panel, Select, Tabs } from '@layover/ui';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { useParams } from 'next/navigation';
import { trpc } from '@/api/client.ts';
import { dollars, formatDuration } from '@/common/format.ts';
import { Link } from '@/common/link.tsx';
import { Loaded } from '@/common/loaded.tsx';
import { Page } from '@/common/page.tsx';
import { useAddress } from '@/common/use-address.ts';
import { useSession, useStatus } from '@/shell/session.tsx';
import { Learnings } from './learnings.tsx';
import { Notes } from './notes.tsx';
import { RecentRuns } from './recent-runs.tsx';

function Instructions({ agent }: { agent: string }) {
  const { factory, may } = useSession();
  const [pipeline, setPipeline] = useAddress('pipeline');
  const pipelines = useStatus().data?.pipelines ?? [];
  return (
    <Loaded
      query={useQuery(
        trpc.agents.show.queryOptions({ factory, agent, pipeline }, { placeholderData: keepPreviousData }),
      )}
    >
      {(shown) => (
        <div className="grid items-start gap-4 xl:grid-cols-[minmax(0,1fr)_20rem]">
          <Panel
            title={shown.promptFile ?? 'Instructions'}
            actions={
              <>
                <Select
                  aria-label="As run by"
                  value={pipeline ?? ''}
                  onChange={(event) => setPipeline(event.target.value)}
                >
                  <option value="">In no pipeline</option>
                  {pipelines.map(({ name }) => (
                    <option key={name} value={name}>
                      In {name}
                    </option>
                  ))}
                </Select>
                {may('operator') && (
                  <Link
                    className={buttonClass()}
                    href={`/factory/edit?file=${encodeURIComponent(shown.promptFile ?? '')}`}
                  >
                    Edit
                  </Link>
                )}
              </>
            }
          >
            <CodeBlock>{shown.instructions}</CodeBlock>
          </Panel>
          <Panel title="Settings">
            <Facts
              of={{
                Purpose: shown.purpose ?? shown.description,
                Runner: shown.runner,
                Model: shown.model,
                Effort: shown.effort,
                Access: shown.access,
                Resident: shown.resident && 'Yes',
                Timeout: formatDuration(shown.timeoutMs),
                Recovery: shown.recovery,
                Fuel: shown.fuelUsd !== null && dollars(shown.fuelUsd),
                'At once': shown.maxConcurrent,
                Arguments: shown.args.join(' '),
                'MCP servers': shown.mcpServers.map(({ name }) => name).join(', '),
              }}
            />
          </Panel>
        </div>
      )}
    </Loaded>
  );
}

export function AgentPage() {
  const agent = decodeURIComponent(useParams<{ name: string }>().name);
  const [tab, setTab] = useAddress('tab');
  return (
    <Page
      name={agent}
      above={
        <Link href="/agents" className="link">
          Agents
        </Link>
      }
    >
      <Tabs
        value={tab}
        onChange={setTab}
        tabs={[
          { id: 'instructions', label: 'Instructions', content: <Instructions agent={agent} /> },
          { id: 'memory', label: 'Memory', content: <Notes agent={agent} /> },
          { id: 'learnings', label: 'Learnings', content: <Learnings agent={agent} /> },
          { id: 'runs', label: 'Runs', content: <RecentRuns agent={agent} /> },
        ]}
      />
    </Page>
  );
}
