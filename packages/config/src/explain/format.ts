import { formatDuration, formatMoney } from '../units.ts';
import type { Bound } from '../worst-case.ts';
import type { Explanation } from './explain.ts';
import type { Metering } from './metering.ts';
import { phrase } from './phrases.ts';

/** A name, then its lines. Absent lines are left out. */
type Row = [string, ...(string | false | undefined)[]];

const metering: Record<Metering, string> = {
  free: 'It is free.',
  live: 'Its spend is metered while it runs.',
  at_end: 'Its spend shows when it ends, so only timeout bounds a run.',
  unreadable: 'Its cost cannot be read, so only timeout bounds a run.',
};

function section(title: string, rows: Row[]): string | false {
  const width = Math.min(32, Math.max(0, ...rows.map(([name]) => name.length)));
  const format = ([name, ...lines]: Row) => {
    // No text of the file may break its line, or it could pass for another entry.
    const unbroken = lines.map((line) => (line || '').replace(/\n\s*/g, ' '));
    return `  ${name.padEnd(width)}  ${phrase(unbroken, `\n${' '.repeat(width + 4)}`)}`.trimEnd();
  };
  return rows.length > 0 && [title, ...rows.map(format)].join('\n');
}

const count = (value: number) => String(value).replace(/\B(?=(\d{3})+$)/g, ',');
const bound = ({ runs, cost }: Omit<Bound, 'itineraries'>) => `${count(runs)} runs and ${formatMoney(cost)}`;

const agentRow = (agent: Explanation['agents'][number]): Row => [
  agent.name,
  agent.description,
  phrase([
    `runner ${agent.runner}`,
    agent.model,
    agent.effort && `effort ${agent.effort}`,
    agent.context && `context ${agent.context}`,
    agent.access,
    `timeout ${formatDuration(agent.timeoutMs)}`,
    agent.resident && 'resident',
    agent.recovery !== 'automatic' && `recovery ${agent.recovery}`,
  ]),
  agent.workDir && `works in ${agent.workDir}`,
  agent.envFrom && `gets ${agent.envFrom}`,
];

const wayRow = ({
  name,
  description,
  trigger,
  entry,
  rails,
  workspace,
  flags,
}: Explanation['waysIn'][number]): Row => [
  name,
  description,
  phrase([trigger, entry && `starts at ${entry}`, `${workspace} workspace`]),
  rails && `${rails.maxHops} hops, ${rails.maxRuns} runs, ${formatMoney(rails.fuel)} of Fuel`,
  flags.length > 0 && `flags ${flags.map((flag) => `${flag.name}=${flag.default}`).join(', ')}`,
];

function dayRow({ worstCase: { day } }: Explanation): Row {
  const { limit, scheduledRuns: runs, scheduledCost: cost } = day;
  const whole = limit === null ? 'no limit on dollars' : `${formatMoney(limit)}, whatever is triggered`;
  if (runs === null || cost === null)
    return ['one day', whole, 'polls and webhooks can start any number of runs'];
  return ['one day', whole, runs > 0 && `${bound({ runs, cost })} from schedules alone`];
}

/** The explanation as text. What the definition executes comes first, because it is code. */
export function formatExplanation(explanation: Explanation): string {
  const { runners, commands, agents, waysIn, routes, reserve, worstCase } = explanation;
  const triggers = worstCase.triggers.map(
    (trigger): Row => [
      `one ${trigger.name}`,
      phrase([bound(trigger), trigger.itineraries > 1 && `counting ${trigger.itineraries - 1} spawns`]),
      trigger.withLayovers.runs > trigger.runs &&
        `${bound(trigger.withLayovers)} if its agents keep booking Layovers`,
    ],
  );
  return phrase(
    [
      section(
        'Runners',
        runners.map((runner) => [runner.name, runner.command, metering[runner.metering]]),
      ),
      section(
        'Other commands and connections',
        commands.map(({ owner, command }) => [owner, command]),
      ),
      section('Agents', agents.map(agentRow)),
      section('Ways in', waysIn.map(wayRow)),
      section(
        'Routes',
        routes.map(({ from, to, notes }) => [from.join(', '), `→ ${to.join(', ')}${notes && ` (${notes})`}`]),
      ),
      section(`Factory ${explanation.name}, version ${explanation.hash.slice(0, 12)}`, [
        ['works in', explanation.worksIn],
        ['Slots', `${explanation.slots} at once`],
        [
          'Reserve',
          reserve.limit === null
            ? 'no limit'
            : `${formatMoney(reserve.limit)} per ${formatDuration(reserve.windowMs)}`,
        ],
      ]),
      section('Worst case', [...triggers, dayRow(explanation)]),
      explanation.dangerous &&
        'This factory is dangerous: it can spend over $1,000 a day. An admin must acknowledge that before it runs.',
    ],
    '\n\n',
  );
}
