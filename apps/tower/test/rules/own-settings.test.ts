import { settingsFor } from '@layover/config';
import { expect, test } from 'vitest';
import { agents, Desk, minute } from './support/desk.ts';

test("an itinerary's rails are its pipeline's, else its entry agent's, else the defaults", () => {
  const desk = new Desk(`[defaults]\nfuel_usd = 2\n${agents('a')}${agents('b', 'fuel_usd = 3')}
[pipelines.plain]\nentry = "b"
[pipelines.own]\nentry = "b"\nfuel_usd = 4\nmax_hops = 2\nmax_runs = 5`);
  expect(['a', 'b', 'plain', 'own'].map((name) => desk.trigger(name))).toMatchObject([
    { fuel: 2e6, fuelFloor: 100_000, maxHops: 8, maxRuns: 64 },
    { fuel: 3e6, fuelFloor: 150_000 },
    { fuel: 3e6, maxHops: 8, maxRuns: 64 },
    { fuel: 4e6, maxHops: 2, maxRuns: 5 },
  ]);
});

test('fuel_floor_usd is the least that a run reserves, and holds work once less is left', () => {
  const desk = new Desk(`[defaults]\nfuel_usd = 2\nfuel_floor_usd = 1\n${agents('a')}`);
  const { runs, tasks } = desk.trigger('a');
  expect(runs).toMatchObject([{ reservation: 1e6 }]);
  desk.end('a', 'failed', 1_000_001);
  expect(tasks).toMatchObject([{ state: 'held', hold: 'fuel' }]);
});

test("a pipeline replaces an agent's model and adds to its arguments, but yields to its timeout", () => {
  const desk =
    new Desk(`${agents('a', 'model = "small"\neffort = "low"\nargs = "-x"')}${agents('b', 'timeout = "3m"')}
[pipelines.p]\nentry = "a"\ntimeout = "2m"
[pipelines.p.agents.a]\nmodel = "large"\neffort = "high"\ncontext = "long"\nargs = "-y"`);
  expect([desk.trigger('a'), desk.trigger('p')].map(({ runs }) => runs[0].model)).toEqual(['small', 'large']);
  const definition = desk.world.definitionOf(desk.factory);
  const settings = (pipeline: string | null, agent: string) =>
    settingsFor(definition, pipeline, definition.agents.get(agent)!);
  expect([settings(null, 'a'), settings('p', 'a'), settings('p', 'b')]).toMatchObject([
    { effort: 'low', args: ['-x'], timeoutMs: 15 * minute },
    { effort: 'high', context: 'long', args: ['-x', '-y'], timeoutMs: 2 * minute },
    { timeoutMs: 3 * minute },
  ]);
});
