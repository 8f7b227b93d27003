import { expect, test } from 'vitest';
import { Reserve } from '../../src/money/reserve.rules.ts';
import { agents, Desk, minute } from './support/desk.ts';

test('the Reserve warns as soon as a live run takes it past 80%', () => {
  const desk = new Desk(`[reserve]\nfuel_usd = 2\n${agents('a')}`);
  desk.trigger('a');
  desk.meter('a', 1_599_999);
  expect(desk.factory.concerns).toEqual([]);
  desk.meter('a', 1_600_000);
  expect(desk.factory.concerns).toEqual(['reserve-low:f']);
});

test("the Reserve's banner does not depend on the order in which a Tower loaded the held work", () => {
  const pipeline = (name: string) => `[pipelines.${name}]\nentry = "a"\nreserve_usd = 0.1\n`;
  const desk = new Desk(agents('a') + pipeline('one') + pipeline('two'));
  const held = [desk.trigger('one'), desk.trigger('two')].map(({ tasks }) => tasks[0]);
  const reserve = new Reserve(desk.world, desk.factory, desk.now);
  expect(reserve.holdOver(held)?.detail).toContain('pipeline one');
  expect(reserve.holdOver(held.toReversed())?.detail).toContain('pipeline one');
});

test("work that is short by another run's reservation starts when the window rolls, though that run goes on", () => {
  const desk = new Desk(`[reserve]\nfuel_usd = 1\nwindow = "1h"\n${agents('a b c')}`);
  desk.trigger('a');
  desk.end('a', 'succeeded', 600_000);
  desk.trigger('b');
  const short = desk.trigger('c');
  expect([short.runs.length, desk.world.nextDeadline()]).toEqual([0, desk.now + 60 * minute]);
  desk.pass(60 * minute);
  expect(short.runs).toHaveLength(1);
});
