import { Panel, Problem, Stat, Table, Term } from '@layover/ui';
import type { Version } from '@/api/types.ts';
import { counted, dollars } from '@/common/format.ts';

const amount = (usd: number | null) => (usd === null ? 'No limit' : dollars(usd));

export function WorstCase({
  version: {
    worstCase: { day, triggers },
    runners,
    commands,
    dangerous,
  },
}: {
  version: Version;
}) {
  const executed = [
    ...runners.map(({ name, command }) => ({ owner: `Runner ${name}`, command })),
    ...commands,
  ];
  return (
    <>
      {dangerous && <Problem>This version is dangerous: it may spend over $1,000 a day.</Problem>}
      <div className="grid grid-cols-2 gap-4">
        <Stat label="Most in a day" value={amount(day.limitUsd)}>
          <p>
            What the <Term word="Reserve" /> lets through
          </p>
        </Stat>
        <Stat label="By schedules alone" value={amount(day.scheduledUsd)}>
          {day.scheduledRuns === null
            ? 'Events set the number of runs'
            : `In up to ${counted(day.scheduledRuns, 'run')} a day`}
        </Stat>
      </div>
      <Panel title="The most for one trigger">
        <Table
          rows={triggers}
          keyOf={({ name, pipeline }) => `${name} ${pipeline}`}
          columns={[
            { name: 'Way in', main: true, cell: ({ name }) => name },
            { name: 'Runs', end: true, cell: ({ runs }) => runs },
            { name: 'Cost', end: true, cell: ({ usd }) => dollars(usd) },
            { name: 'With wakes', end: true, cell: ({ withLayovers }) => dollars(withLayovers.usd) },
          ]}
        />
      </Panel>
      <Panel title="What it executes">
        <ul className="divide-y">
          {executed.map(({ owner, command }) => (
            <li key={owner + command} className="wrap-anywhere px-4 py-2.5">
              <span className="block text-faint text-xs">{owner}</span>
              <code className="text-xs">{command}</code>
            </li>
          ))}
        </ul>
      </Panel>
    </>
  );
}
