import { formatDuration, settingsFor } from '@layover/config';
import type { Factory, Itinerary, Run } from '../engine/state.ts';
import type { World } from '../engine/world.ts';
import { statusOf } from '../factories/status.ts';
import { skipsWorthTelling } from '../factories/summary.rules.ts';
import { type Finding, findingsAbout } from './finding.ts';

const { ok, warning, error } = findingsAbout('state');
/** Ending a run and saving its tree take time too. */
const marginMs = 10 * 60_000;

function whyStuck(world: World, run: Run, now: number): string | undefined {
  const { timeoutMs } = settingsFor(world.definitionOf(run), run.pipeline, world.agentOf(run, run.agent));
  const age = now - (run.startedAt ?? run.createdAt);
  if (run.status === 'starting' && age > marginMs) return `no Tower has taken it in ${formatDuration(age)}`;
  if (run.process && age > timeoutMs + marginMs)
    return `it is ${formatDuration(age - timeoutMs)} past its timeout`;
  return undefined;
}

const isAdrift = ({ state, tasks, wakeAt }: Itinerary): boolean =>
  state === 'working' &&
  wakeAt === null &&
  !tasks.some((task) => task.state === 'live' || task.state === 'queued');

function silentStalls(world: World, factory: Factory, now: number): Finding[] {
  return [
    ...[...world.activity(factory.name).live].flatMap((run) => {
      const why = whyStuck(world, run, now);
      const fix = `See that a Tower with room is serving, or end it with \`layover cancel ${run.id}\`.`;
      return why ? error(`${run.id} of ${run.agent} is stuck: ${why}.`, fix) : [];
    }),
    ...world
      .itinerariesOf(factory.name)
      .filter(isAdrift)
      .map(({ id }) =>
        error(
          `${id} is working, but has nothing live, queued or due.`,
          `Look at \`layover show ${id}\`, then retry its last run or cancel it.`,
        ),
      ),
  ];
}

/** Whatever keeps a factory from working just now. */
export function checkState(world: World, factory: Factory, now: number): Finding[] {
  const { groundStop, pausedRunners, reserve, pipelines } = statusOf(world, factory, now);
  const raise = 'raise fuel_usd in [reserve] and run `layover push`';
  const findings = [
    groundStop &&
      error(
        `${groundStop.by} engaged a Ground Stop at ${groundStop.at}, so nothing starts.`,
        'Release it with `layover ground-stop --release`.',
      ),
    ...pausedRunners.map(({ runner, detail, until }) =>
      until
        ? warning(`Runner ${runner} is paused until ${until}: ${detail}`, 'Wait: it goes on by itself.')
        : error(
            `Runner ${runner} is paused: ${detail}`,
            'Mend its key or its balance, then resolve its request in `layover inbox`.',
          ),
    ),
    reserve.hold
      ? error(reserve.hold.detail, reserve.hold.until ? `Wait, or ${raise}.` : `To go on, ${raise}.`)
      : reserve.low && warning('Over 80% of the Reserve is spent.', `If more work is due, ${raise}.`),
    reserve.limitUsd === null && warning('The Reserve has no limit.', 'Set fuel_usd in [reserve].'),
    ...pipelines.map(({ name, on, skipsInARow }) =>
      on
        ? skipsInARow >= skipsWorthTelling &&
          error(
            `Pipeline ${name} has skipped its last ${skipsInARow} ticks.`,
            `Find the earlier work with \`layover list --pipeline ${name}\` and cancel it, or lengthen the schedule.`,
          )
        : warning(`Pipeline ${name} is switched off.`, `Run \`layover switch ${name} on\`.`),
    ),
    ...factory.schedules.map(
      ({ pipeline, pollFailure }) =>
        pollFailure &&
        error(
          `The last poll of ${pipeline} failed: ${pollFailure.cause}`,
          'Its output is in `layover inbox`. Mend the command.',
        ),
    ),
    ...silentStalls(world, factory, now),
  ].filter((finding) => !!finding);
  return findings.length > 0
    ? findings
    : [ok('No Ground Stop, pause or Reserve holds work, and none is stuck.')];
}
