import { expect, test } from 'vitest';
import { cancelRun, finishEarly } from '../../src/itineraries/close.rules.ts';
import { extend } from '../../src/money/extend.rules.ts';
import { retry } from '../../src/recovery/intervene.rules.ts';
import { agents, Desk, minute, route } from './support/desk.ts';

test("cancelling a failed run's replacement cancels the Layover that the run booked", () => {
  const desk = new Desk(agents('a'));
  const itinerary = desk.trigger('a');
  const layover = desk.book('a');
  desk.end('a', 'failed');
  desk.do((turn) => cancelRun(turn, itinerary.runs[0], 'ann'));
  desk.pass(10 * minute);
  expect([layover.state, itinerary.state, desk.world.liveRuns.size]).toEqual(['cancelled', 'cancelled', 0]);
});

test("a cancelled run's Layover stays cancelled when another agent ends the itinerary meanwhile", () => {
  const desk = new Desk(agents('a b') + route('a', 'b'));
  desk.trigger('a');
  desk.send('a', 'b');
  const layover = desk.book('b');
  desk.do((turn) => cancelRun(turn, desk.live('b'), 'ann'));
  desk.do((turn) => finishEarly(turn, desk.live('a')));
  desk.end('b', 'failed');
  expect(layover.state).toBe('cancelled');
});

function withHeldLayover() {
  const desk = new Desk(`[defaults]\nmax_spawns = 1\n${agents('a b')}${route('a', 'b', 'mode = "spawn"')}`);
  const itinerary = desk.trigger('a');
  desk.send('a', 'b');
  const layover = desk.book('a', 'pr-7');
  desk.end('a');
  desk.end('b');
  desk.pass(5 * minute);
  expect(layover.hold).toBe('spawns');
  return { desk, itinerary, layover };
}

test('a Layover that max_spawns holds keeps its topic, and wakes with the event', () => {
  const { desk, itinerary, layover } = withHeldLayover();
  expect(desk.trigger('a', 'pr-7').id).toBe(itinerary.id);
  desk.do((turn) => extend(turn, itinerary, { spawns: 1 }));
  expect(desk.world.itinerary(layover.childId!).flights.map(({ kind }) => kind)).toEqual([
    'layover',
    'event',
  ]);
});

test("a replacement's Layover takes the place of one that is held", () => {
  const { desk, itinerary, layover } = withHeldLayover();
  desk.with(itinerary, (turn) => retry(turn, itinerary.runs[0]));
  desk.book('a');
  expect(layover).toMatchObject({ state: 'superseded', hold: null });
});
