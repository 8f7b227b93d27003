import type { ItineraryView } from '../../api/client.ts';
import { oneLine, plain, print } from '../output.ts';
import { changesInWords } from './changes.ts';
import { cut, printWrapped } from './layout.ts';
import {
  bold,
  cost,
  costInWords,
  dim,
  type FlightView,
  type RunView,
  route,
  span,
  state,
  usd,
  when,
} from './words.ts';

type Report = ItineraryView['reports'][number];

const reportLine = ({ headline, outcome }: Report): string =>
  `${oneLine(headline)}${outcome ? ` (${state(outcome)})` : ''}`;

export function printReport(label: string, report: Report): void {
  printWrapped(`${bold(label)} ${reportLine(report)}`);
  if (report.body) printWrapped(plain(report.body).trimEnd(), 2);
  if (report.data !== undefined) printWrapped(plain(JSON.stringify(report.data)), 2);
}

export function runLine(run: RunView): string {
  const facts = [
    run.startedAt && span(run.startedAt, run.endedAt),
    cost(run.cost),
    run.attempt > 1 && `attempt ${run.attempt}`,
  ];
  return `${bold(run.agent)} ${state(run.status)} ${dim(`${facts.filter(Boolean).join(', ')}  ${run.id}`)}`;
}

function printFlight(flight: FlightView): void {
  const delivered = flight.state === 'delivered';
  printWrapped(`${oneLine(route(flight))}${delivered ? '' : ` ${state(flight.state)} ${dim(flight.id)}`}`, 2);
  print(cut(`    ${dim(`“${oneLine(flight.preview)}”`)}`));
  if (flight.dueAt && flight.state === 'waiting') printWrapped(`Due ${when(flight.dueAt)}.`, 4);
  if (flight.detail) printWrapped(oneLine(flight.detail), 4);
  if (flight.childId) printWrapped(`It goes on as ${flight.childId}.`, 4);
}

function printRun(run: RunView, reports: Report[]): void {
  printWrapped(runLine(run), 2);
  if (run.status !== 'succeeded' && run.detail !== 'Running.') printWrapped(oneLine(run.detail), 4);
  const changes = changesInWords(run);
  if (changes) printWrapped(dim(oneLine(changes)), 4);
  const report = reports.findLast(({ runId }) => runId === run.id);
  if (report) printWrapped(reportLine(report), 4);
}

function printTimeline({ flights, layovers, runs, reports, waiting }: ItineraryView): void {
  // The sort is stable, so a flight comes before the run that it starts in the same moment.
  const events = [...flights, ...layovers, ...runs].sort((a, b) => a.createdAt.localeCompare(b.createdAt));
  for (const event of events) {
    if ('status' in event) printRun(event, reports);
    else printFlight(event);
  }
  for (const { agent, replaces, reason } of waiting) {
    if (!replaces) continue;
    printWrapped(`${bold(agent)} ${state('waiting')} ${dim(`to replace ${replaces}`)}`, 2);
    printWrapped(oneLine(reason), 4);
  }
}

/** What a person can do about an itinerary that ended badly, where its detail does not say so already. */
function nextStep({ state: standing, runs }: ItineraryView): string | undefined {
  if (standing === 'stalled') return 'To reopen the join, `layover retry` the run that sent nothing.';
  const last = runs.findLast(({ status }) => status !== 'succeeded') ?? runs.at(-1);
  if (standing !== 'failed' || !last) return undefined;
  return `Read \`layover logs ${last.id}\`, then run it again with \`layover retry ${last.id}\`.`;
}

export function printOutcome(itinerary: ItineraryView): void {
  const { id, result, createdAt, endedAt } = itinerary;
  if (result) printReport(`Result from ${result.agent}:`, result);
  printWrapped(
    `${id} ${state(itinerary.state)}, ${span(createdAt, endedAt)}, ${costInWords(itinerary.cost)}`,
  );
  printWrapped(oneLine(itinerary.detail), 2);
  if (itinerary.branch) printWrapped(`Branch ${oneLine(itinerary.branch)}`, 2);
  const step = nextStep(itinerary);
  if (step) printWrapped(step, 2);
}

export function printStory(itinerary: ItineraryView): void {
  const { title, pipeline, entry, triggeredBy, parentId, createdAt, rails } = itinerary;
  const origin = parentId ? `from ${parentId}` : `by ${triggeredBy}`;
  printWrapped(bold(oneLine(title)));
  printWrapped(dim(oneLine(`${pipeline ?? entry}, started ${when(createdAt)} ${origin}`)));
  print();
  printTimeline(itinerary);
  print();
  const used = [
    `Hops ${rails.hops.used} of ${rails.hops.limit}`,
    `runs ${rails.runs.used} of ${rails.runs.limit}`,
    `Fuel ${usd(rails.fuelUsd.used)} of ${usd(rails.fuelUsd.limit)}`,
    ...(rails.spawns.used > 0 ? [`spawns ${rails.spawns.used} of ${rails.spawns.limit}`] : []),
  ];
  printWrapped(dim(used.join(', ')));
  printOutcome(itinerary);
}
