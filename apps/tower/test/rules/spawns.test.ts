import { expect, test } from 'vitest';
import { approveFlight } from '../../src/routing/approval.rules.ts';
import { agents, Desk, route } from './support/desk.ts';

test('a spawn keeps waiting for approval when another takes the last of max_spawns, and is held after it', () => {
  const routes = route('a', 'b', 'mode = "spawn"\napproval = true') + route('a', 'c', 'mode = "spawn"');
  const desk = new Desk(`[defaults]\nmax_spawns = 1\n${agents('a b c')}${routes}`);
  desk.trigger('a');
  const flight = desk.send('a', 'b');
  desk.send('a', 'c');
  expect(flight.hold).toBe('approval');
  desk.do((turn) => approveFlight(turn, flight, 'ann'));
  expect(flight.hold).toBe('spawns');
});
