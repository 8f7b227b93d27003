import { formatDuration } from '@layover/config';
import type { Rehearsal } from '../../rehearsal/account.ts';
import { rehearse } from '../../rehearsal/rehearse.ts';
import { loadScenario, noScenario } from '../../rehearsal/scenario.ts';
import type { GlobalOptions } from '../action.ts';
import { loadDefinition } from '../load-definition.ts';
import { oneLine, paint, print, printJson } from '../output.ts';
import { usd } from '../views/words.ts';

type Options = GlobalOptions & { scenario?: string; flag?: Record<string, boolean> };
type Itinerary = Rehearsal['itineraries'][number];

function describeRun({ flights, layovers, reports }: Itinerary, run: Itinerary['runs'][number]): string {
  const sent = [...flights, ...layovers]
    .filter(({ fromRunId }) => fromRunId === run.id)
    .map(({ to, kind, state, heldBy }) => {
      const notes = [kind !== 'send' && kind, heldBy ? `held: ${heldBy}` : state !== 'delivered' && state];
      return notes.some(Boolean) ? `${to} (${notes.filter(Boolean).join(', ')})` : to;
    });
  const joined = flights.filter(({ task }) => task === run.task).map(({ from }) => from);
  const parts = [
    joined.length > 1 && `[joins ${joined.join(' + ')}]`,
    run.attempt > 1 && `[attempt ${run.attempt}]`,
    ...reports.filter(({ runId }) => runId === run.id).map(({ headline }) => `"${headline}"`),
    run.status !== 'succeeded' && `${run.status.replace('_', ' ')}: ${run.detail}`,
    ...run.refusals.map((refusal) => `refused: ${refusal}`),
    sent.length > 0 && `→ ${sent.join(', ')}`,
  ];
  return parts.filter(Boolean).join(' ');
}

function printItinerary(itinerary: Itinerary, showsMoney: boolean): void {
  const { runs, rails, origin, pipeline, entry, state } = itinerary;
  const width = Math.max(...runs.map(({ agent }) => oneLine(agent).length));
  print(paint('bold', oneLine(`${pipeline ?? entry} (${origin}): ${state}`)));
  for (const run of runs) {
    const cells = [
      `hop ${String(run.hop).padEnd(2)}`,
      oneLine(run.agent).padEnd(width),
      ...(showsMoney ? [usd(run.cost.usd).padStart(6)] : []),
      oneLine(describeRun(itinerary, run)),
    ];
    print(`  ${cells.join('  ').trimEnd()}`);
  }
  const { hops, fuelUsd } = rails;
  const fuel = `${usd(fuelUsd.used)} of ${usd(fuelUsd.limit)} of Fuel`;
  print(
    paint(
      'dim',
      `  Used ${hops.used} of ${hops.limit} Hops, ${rails.runs.used} of ${rails.runs.limit} runs, ${fuel}.`,
    ),
  );
  print();
}

function printRehearsal({
  itineraries,
  inbox,
  railsHit,
  simulatedUsd,
  skippedMs,
  ok,
  state,
  detail,
}: Rehearsal) {
  for (const itinerary of itineraries) printItinerary(itinerary, simulatedUsd > 0);
  print(`Rails hit: ${railsHit.join(', ') || 'none'}.`);
  for (const { summary, open } of inbox) print(`Inbox${open ? '' : ' (settled)'}: ${oneLine(summary)}`);
  if (skippedMs > 0) print(`Skipped ${formatDuration(skippedMs)} of waiting.`);
  if (simulatedUsd > 0) print(`Simulated ${usd(simulatedUsd)} of spending.`);
  const failure = !ok && state === 'finished' ? ' A result has the outcome "failure".' : '';
  print(`${paint(ok ? 'green' : 'red', state)}: ${oneLine(detail)}${failure}`);
}

export async function run(options: Options, name: string, body: string): Promise<number> {
  const definition = loadDefinition(options.config);
  const scenario = options.scenario === undefined ? noScenario : loadScenario(options.scenario, definition);
  const interrupt = new AbortController();
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => interrupt.abort());
  if (!options.json)
    print(
      `Rehearsing ${oneLine(definition.name)} with scripted stand-ins. No agent runs, and nothing is spent.\n`,
    );
  const rehearsal = await rehearse({
    definition,
    scenario,
    trigger: { name, body, flags: options.flag },
    signal: interrupt.signal,
  });
  if (options.json) printJson(rehearsal);
  else printRehearsal(rehearsal);
  return rehearsal.ok ? 0 : 1;
}
