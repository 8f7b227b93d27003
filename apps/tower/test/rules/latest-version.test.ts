import { expect, test } from 'vitest';
import { retry, steer } from '../../src/recovery/intervene.rules.ts';
import { agents, Desk, route } from './support/desk.ts';

function movedAwayFromSender() {
  const desk = new Desk(agents('a b') + route('a', 'b'));
  const itinerary = desk.trigger('a');
  desk.send('a', 'b');
  desk.end('a');
  desk.end('b');
  desk.push(agents('b'));
  desk.with(itinerary, (turn) => retry(turn, itinerary.runs[1], { latest: true }));
  return { desk, itinerary };
}

test('no timeout notice goes to a sender that the new version lacks', () => {
  const { desk, itinerary } = movedAwayFromSender();
  desk.end('b', 'timed_out');
  expect([itinerary.state, itinerary.flights.length]).toEqual(['failed', 2]);
});

test('steering a run whose agent the new version lacks is refused', () => {
  const { desk, itinerary } = movedAwayFromSender();
  expect(() => desk.do((turn) => steer(turn, itinerary.runs[0], 'ann', 'Again.'))).toThrow(
    'has moved to a version with no agent a',
  );
});
