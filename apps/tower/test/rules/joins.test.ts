import { expect, test } from 'vitest';
import type { Itinerary } from '../../src/engine/state.ts';
import { engageGroundStop, releaseGroundStop } from '../../src/factories/ground-stop.rules.ts';
import { retry } from '../../src/recovery/intervene.rules.ts';
import { agents, Desk, minute, route } from './support/desk.ts';

const sendersTo = ({ flights }: Itinerary, agent: string, state: string) =>
  flights
    .filter((flight) => flight.toAgent === agent && flight.state === state)
    .map(({ fromAgent }) => fromAgent);

/** `a` has sent to `b` and `c`, and `b`'s answer is parked before `j`. */
function halfJoined(keys: string, moreRoutes = '') {
  const desk = new Desk(agents('a b c j') + route('a', 'b c') + route('b c', 'j', keys) + moreRoutes);
  const itinerary = desk.trigger('a');
  for (const to of ['b', 'c']) desk.send('a', to);
  desk.end('a');
  desk.send('b', 'j');
  desk.end('b');
  return { desk, itinerary };
}

test('a barrier is given up when its last hope exits, and a retry reopens it', () => {
  const { desk, itinerary } = halfJoined('join = "all"');
  desk.end('c');
  expect(itinerary).toMatchObject({ state: 'stalled', barriers: [{ state: 'given_up', missing: ['c'] }] });
  desk.with(itinerary, (turn) => retry(turn, itinerary.runs[2]));
  desk.send('c', 'j');
  expect(sendersTo(itinerary, 'j', 'delivered')).toEqual(['b', 'c']);
});

test('a newer wave clears what is parked, and a late arrival from the older is superseded', () => {
  const desk = new Desk(agents('a b c j') + route('a', 'a b c') + route('b c', 'j', 'join = "all"'));
  const itinerary = desk.trigger('a');
  for (const to of ['b', 'c', 'a']) desk.send('a', to);
  desk.end('a');
  desk.send('b', 'j');
  desk.end('b');
  desk.send('a', 'b');
  const newer = desk.send('b', 'j');
  desk.send('c', 'j');
  expect([newer.state, sendersTo(itinerary, 'j', 'superseded')]).toEqual(['parked', ['b', 'c']]);
});

test('the verdict of an upstream that asked for rework is not joined with the reworked result', () => {
  const desk = new Desk(
    agents('a b c j') + route('a', 'b c') + route('b c', 'j', 'join = "all"') + route('c', 'a'),
  );
  desk.trigger('a');
  for (const to of ['b', 'c']) desk.send('a', to);
  desk.end('a');
  const outdated = desk.send('c', 'j');
  desk.send('c', 'a');
  for (const agent of ['b', 'c']) desk.end(agent);
  for (const to of ['b', 'c']) desk.send('a', to);
  const reworked = [desk.send('b', 'j'), desk.send('c', 'j')];
  expect([outdated, ...reworked].map(({ state }) => state)).toEqual(['superseded', 'delivered', 'delivered']);
});

test("a barrier's clock stands still under a Ground Stop", () => {
  const { desk, itinerary } = halfJoined('join = "all"\ntimeout = "10m"');
  desk.pass(4 * minute);
  desk.do((turn) => engageGroundStop(turn, null, { by: 'ann', at: desk.now }));
  desk.end('c', 'halted');
  desk.pass(60 * minute);
  desk.do((turn) => releaseGroundStop(turn, null));
  expect(desk.world.nextDeadline()).toBe(desk.now + 6 * minute);
  desk.pass(6 * minute);
  expect(itinerary.barriers).toMatchObject([{ state: 'timed_out', missing: ['c'] }]);
});

test('of two `dispatched` joins, the one that can feed the other goes first', () => {
  const join = 'join = "dispatched"';
  const desk = new Desk(
    agents('a b last first') + route('a', 'b') + route('b first', 'last', join) + route('b', 'first', join),
  );
  const itinerary = desk.trigger('a');
  desk.send('a', 'b');
  desk.end('a');
  for (const to of ['last', 'first']) desk.send('b', to);
  desk.end('b');
  desk.send('first', 'last');
  desk.end('first');
  expect(itinerary.runs.map(({ agent }) => agent)).toEqual(['a', 'b', 'first', 'last']);
  expect(sendersTo(itinerary, 'last', 'delivered')).toEqual(['b', 'first']);
});
