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

test('a held backlog goes on oldest first as the window rolls, and only what starts is written to', () => {
  const toml = (usd: number) => `[reserve]\nfuel_usd = ${usd}\nwindow = "1h"\n${agents('a')}`;
  const desk = new Desk(toml(2));
  const backlog = Array.from({ length: 50 }, () => desk.trigger('a'));
  const states = () => backlog.map(({ tasks }) => tasks[0].state);
  const workOff = () => {
    while (desk.world.liveRuns.size > 0) desk.end('a', 'succeeded', 500_000);
  };
  workOff();
  expect(states()).toEqual([...Array(5).fill('done'), ...Array(45).fill('held')]);

  desk.now = desk.world.nextDeadline();
  expect(desk.do((turn) => turn).tasks.size).toBe(4);
  expect(states().slice(5)).toEqual([...Array(4).fill('live'), ...Array(41).fill('held')]);
  expect(desk.factory.reserveHold?.detail).toContain('cannot cover all of the work');
  const late = desk.trigger('a');
  workOff();
  expect([late.runs, desk.factory.reserveHold?.until]).toEqual([[], desk.now + 60 * minute]);

  desk.push(toml(100));
  expect(states().slice(9)).toEqual([...Array(4).fill('live'), ...Array(37).fill('queued')]);
  expect(desk.factory.reserveHold).toBeNull();
});
