import { formatMoney } from '@layover/config';
import type { Hold, Itinerary } from '../engine/state.ts';
import type { World } from '../engine/world.ts';
import { counted } from '../text.ts';

export const needsPerson = (hold: Hold): boolean =>
  hold === 'approval' || hold === 'help' || hold === 'recovery';

/** Whether it has work that goes on without a person. */
export const isUnderWay = ({ tasks }: Itinerary): boolean =>
  tasks.some(({ state, hold }) => state === 'live' || state === 'queued' || hold === 'reserve');

/** The agents whose work is held, by what holds it. */
export function holdsIn({ tasks, flights }: Itinerary): Map<Hold, string[]> {
  const holds = new Map<Hold, string[]>();
  const add = (hold: Hold | null, agent: string) => {
    if (!hold) return;
    if (!holds.has(hold)) holds.set(hold, []);
    holds.get(hold)?.push(agent);
  };
  for (const task of tasks) add(task.hold, task.agent);
  for (const flight of flights) if (flight.task === null) add(flight.hold, flight.toAgent);
  return holds;
}

/** What holds work, as words that follow "held", and the one action that lets it go on. */
export function describeHold(
  world: World,
  itinerary: Itinerary,
  hold: Hold,
): { cause: string; action: string } {
  const extend = (option: string) => `Let it go on with \`layover extend ${itinerary.id} ${option}\`.`;
  switch (hold) {
    case 'hops':
      return {
        cause: `at the limit of ${counted(itinerary.maxHops, 'Hop')} (max_hops)`,
        action: extend('--hops N'),
      };
    case 'runs':
      return {
        cause: `at the limit of ${counted(itinerary.maxRuns, 'run')} (max_runs)`,
        action: extend('--runs N'),
      };
    case 'fuel':
      return {
        cause: `because too little is left of its ${formatMoney(itinerary.fuel)} of Fuel (fuel_usd)`,
        action: extend('--fuel USD'),
      };
    case 'spawns':
      return {
        cause: `at the limit of ${world.itinerary(itinerary.rootId).maxSpawns} spawns and wakes (max_spawns)`,
        action: extend('--spawns N'),
      };
    case 'generations':
      return {
        cause: `at the limit of ${itinerary.maxGenerations} on spawn depth (max_spawn_generations)`,
        action: extend('--spawns 1'),
      };
    case 'reserve':
      return { cause: 'by the Reserve', action: 'It goes on by itself: `layover status` says when.' };
    case 'approval':
      return {
        cause: "for a person's approval",
        action: 'Find it with `layover inbox`, then approve or reject it.',
      };
    case 'help':
      return {
        cause: 'for the answer to a help request',
        action: 'Find it with `layover inbox`, then reply.',
      };
    case 'recovery':
      return {
        cause: 'until a person decides whether it is safe to run again',
        action: 'Find it with `layover inbox`, then retry or cancel the run.',
      };
  }
}

export function explainHold(world: World, itinerary: Itinerary, hold: Hold, subject: string): string {
  const { cause, action } = describeHold(world, itinerary, hold);
  return `${subject} is held ${cause}. ${action}`;
}
