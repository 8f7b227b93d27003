import type { Barrier, Concern, Itinerary, Run } from '../engine/state.ts';
import type { World } from '../engine/world.ts';
import { listed } from '../text.ts';
import { describeHold, holdsIn, needsPerson } from './holds.rules.ts';

export const endedBadly = ({ status }: Run): boolean =>
  status === 'failed' || status === 'timed_out' || status === 'interrupted' || status === 'halted';

export function describeGivenUp({ agent, state, missing }: Barrier): string {
  const cause =
    state === 'timed_out' ? 'its timeout passed with no flight from' : 'nothing can bring a flight from';
  return `The join before ${agent} was given up: ${cause} ${listed(missing)}.`;
}

function aboutRuns(itinerary: Itinerary): Concern[] {
  const lastRuns = new Map(itinerary.runs.map((run) => [run.task, run]));
  return itinerary.tasks.flatMap((task): Concern | [] => {
    const undecided = task.hold === 'recovery';
    if (!undecided && task.state !== 'done') return [];
    const run = lastRuns.get(task.ordinal);
    if (!run || !endedBadly(run)) return [];
    const retry = `Run it again with \`layover retry ${run.id}\``;
    return {
      key: `ended:${run.id}`,
      kind: undecided || run.status === 'interrupted' ? 'interrupted' : 'failed',
      runId: run.id,
      summary: `${run.agent} ${run.status.replace('_', ' ')}: ${run.detail}`,
      detail: undecided
        ? `It may have acted already, so it is not restarted unasked. ${retry}, or cancel it.`
        : `${retry}.`,
    };
  });
}

/** The inbox items that an itinerary's present state calls for. The Reserve's is the factory's. */
export function concernsOf(world: World, itinerary: Itinerary, unreached: string | undefined): Concern[] {
  const { id, factory, flights, barriers, closing } = itinerary;
  const rails = [...holdsIn(itinerary)].filter(([hold]) => !needsPerson(hold) && hold !== 'reserve');
  const concerns: Concern[] = [
    ...rails.map(([hold, agents]): Concern => {
      const { cause, action } = describeHold(world, itinerary, hold);
      const summary = `Work for ${listed(agents)} is held ${cause}.`;
      return { key: `held:${id}:${hold}`, kind: 'held', category: hold, summary, detail: action };
    }),
    ...flights
      .filter(({ hold }) => hold === 'approval')
      .map(
        (flight): Concern => ({
          key: `approval:${flight.id}`,
          kind: 'approval',
          runId: flight.fromRunId,
          subject: flight.id,
          summary: `A flight from ${flight.fromAgent} to ${flight.toAgent} waits for approval.`,
        }),
      ),
    ...barriers
      .filter(({ state }) => state !== 'open')
      .map(
        (barrier): Concern => ({
          key: `stalled:${id}:${barrier.key}`,
          kind: 'stalled',
          summary: describeGivenUp(barrier),
          detail: `\`layover show ${id}\` lists its runs. Retrying the one that sent nothing reopens the join.`,
        }),
      ),
    ...(closing ? [] : aboutRuns(itinerary)),
    ...(unreached ? [{ key: `unreached:${id}`, kind: 'failed', summary: unreached } as const] : []),
  ];
  return concerns.map((concern) => ({ ...concern, factory, itineraryId: id }));
}
