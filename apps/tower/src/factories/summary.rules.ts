import { formatDuration, formatMoney } from '@layover/config';
import type { Concern, Factory, RunnerPause } from '../engine/state.ts';
import type { Turn } from '../engine/turn.ts';
import { syncConcerns } from '../inbox/concerns.rules.ts';
import { earliestAfter } from '../itineraries/summary.rules.ts';
import { Reserve } from '../money/reserve.rules.ts';
import { aboutPolls, claimOf } from '../polling/polls.rules.ts';
import { waitsOnReservations } from '../runs/admission.rules.ts';

export const skipsWorthTelling = 3;

function aboutPause(factory: Factory, { runner, detail, until }: RunnerPause): Concern {
  const about = { subject: runner, category: 'runner', summary: `Runner ${runner} is paused: ${detail}` };
  return until === null
    ? {
        ...about,
        key: `refused:${factory.name}:${runner}`,
        kind: 'help',
        detail:
          'Mend the key or the balance, then resolve this request or restart the Tower. One run will try again.',
      }
    : {
        ...about,
        key: `paused:${factory.name}:${runner}`,
        kind: 'runner_paused',
        detail: 'One run at a time probes the service, and work goes on by itself once it answers.',
      };
}

function aboutReserve(turn: Turn, factory: Factory, reserve: Reserve): Concern[] {
  const key = `reserve:${factory.name}`;
  const { queue, live } = turn.world.activity(factory.name);
  // While a backlog uses up each cent as it rolls free, the one request stands instead of coming again.
  const lingers = factory.concerns.includes(key) && reserve.isLow && queue.size + live.size > 0;
  if (factory.reserveHold || lingers) {
    return [{ key, kind: 'help', category: 'reserve', summary: factory.reserveHold?.detail ?? '' }];
  }
  if (!reserve.isLow) return [];
  const { limit, windowMs } = turn.world.definitionOf(factory).reserve;
  const summary = `Over 80% of the Reserve (${formatMoney(limit ?? 0)} in ${formatDuration(windowMs)}) is spent.`;
  return [{ key: `reserve-low:${factory.name}`, kind: 'reserve', summary }];
}

/** Derives a factory's banner, inbox items and next deadline. */
export function summarizeFactory(turn: Turn, factory: Factory): void {
  const reserve = new Reserve(turn.world, factory, turn.now);
  const held = turn.world.activity(factory.name).heldByReserve.groups();
  turn.setFactory(factory, { reserveHold: reserve.holdOver(held.map(({ sample }) => sample)) });
  const concerns: Concern[] = [
    ...aboutReserve(turn, factory, reserve),
    ...aboutPolls(factory),
    ...factory.pauses.map((pause) => aboutPause(factory, pause)),
    ...factory.schedules
      .filter(({ skipsInARow }) => skipsInARow >= skipsWorthTelling)
      .map(
        ({ pipeline }): Concern => ({
          key: `skipping:${factory.name}:${pipeline}`,
          kind: 'skipping',
          subject: pipeline,
          summary: `Pipeline ${pipeline} keeps skipping its ticks: work from an earlier one is still under way.`,
        }),
      ),
  ];
  turn.setFactory(factory, {
    concerns: syncConcerns(
      turn,
      factory.concerns,
      concerns.map((concern) => ({ ...concern, factory: factory.name })),
    ),
    wakeAt: earliestAfter(turn.now, [
      // A tick that this turn left untaken stays due.
      ...factory.schedules.map(({ nextAt }) => nextAt && Math.max(nextAt, turn.now + 1)),
      ...factory.schedules.map((state) => claimOf(state)?.until ?? null),
      ...factory.pauses.map(({ until }) => until),
      factory.reserveHold?.until ?? null,
      reserve.lowUntil,
      waitsOnReservations(turn.world, factory, reserve, turn.now) ? reserve.nextRoll : null,
    ]),
  });
}
