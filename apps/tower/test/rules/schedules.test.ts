import { expect, test } from 'vitest';
import { nextTick } from '../../src/time/calendar.ts';
import { agents, Desk, minute } from './support/desk.ts';

const day = 1440 * minute;
const short = (ms: number) => new Date(ms).toISOString().slice(5, 16);

/** When a Tower that is down during `away` fires, in UTC. It is woken only by its own deadlines. */
function firings(cron: string, from: string, until: string, away: string[] = []): string[] {
  const toml = `${agents('a')}[pipelines.p]\nentry = "a"\noverlap = "allow"\ntrigger = { cron = "${cron}" }`;
  const at = (time: string) => Date.parse(`2027-${time}Z`);
  const desk = new Desk(toml, at(from), 'America/New_York');
  const [down, up] = away.map(at);
  for (let due = desk.world.nextDeadline(); due < at(until); due = desk.world.nextDeadline()) {
    desk.pass((due >= down && due < up ? up : due) - desk.now);
  }
  return desk.ticks.map((tick) => short(tick.at));
}

// New York's clocks go forward at 07:00 UTC on 14 March 2027, and back at 06:00 UTC on 7 November.
test.each([
  ['30 2 * * *', '03-13T00:00', '03-16T00:00', ['03-13T07:30', '03-14T07:00', '03-15T06:30']],
  ['30 1 * * *', '03-13T00:00', '03-16T00:00', ['03-13T06:30', '03-14T06:30', '03-15T05:30']],
  ['30 2 * * *', '11-06T00:00', '11-09T00:00', ['11-06T06:30', '11-07T07:30', '11-08T07:30']],
  ['30 1 * * *', '11-06T00:00', '11-09T00:00', ['11-06T05:30', '11-07T05:30', '11-08T06:30']],
  ['30 * * * *', '03-14T05:00', '03-14T09:00', ['03-14T05:30', '03-14T06:30', '03-14T07:30', '03-14T08:30']],
  ['30 * * * *', '11-07T04:00', '11-07T08:00', ['11-07T04:30', '11-07T05:30', '11-07T06:30', '11-07T07:30']],
  ['0 */6 * * *', '11-07T00:00', '11-07T18:00', ['11-07T04:00', '11-07T11:00', '11-07T17:00']],
  ['0,30 1 * * *', '11-07T00:00', '11-08T00:00', ['11-07T05:00', '11-07T05:30']],
])('"%s" from %s fires once for each of its times', (cron, from, until, expected) => {
  expect(firings(cron, from, until)).toEqual(expected);
});

test.each(['03-14', '11-07'])('a ten-minute cron keeps its pace through %s', (date) => {
  const start = Date.parse(`2027-${date}T04:00Z`);
  const expected = Array.from({ length: 29 }, (_, index) => short(start + (index + 1) * 10 * minute));
  expect(firings('*/10 * * * *', `${date}T04:00`, `${date}T09:00`)).toEqual(expected);
});

test.each([
  ['30 1 * * *', '11-05T12:00', '11-07T05:45', '11-08T06:30'],
  ['30 1 * * *', '11-05T12:00', '11-07T06:10', '11-08T06:30'],
  ['30 1 * * *', '11-07T05:00', '11-07T06:10', '11-08T06:30'],
  ['30 2 * * *', '11-06T12:00', '11-07T09:00', '11-08T07:30'],
  ['30 2 * * *', '03-12T12:00', '03-14T07:45', '03-15T06:30'],
  ['30 1 * * *', '03-13T12:00', '03-14T08:00', '03-15T05:30'],
])('"%s", down from %s to %s, fires on return and then not until the next day', (cron, down, up, next) => {
  expect(firings(cron, down, `${next}:01`, [down, up])).toEqual([up, next]);
});

test.each([
  'America/New_York',
  'Europe/London',
  'Australia/Lord_Howe',
  'America/Santiago',
  'America/Havana',
  'Asia/Kathmandu',
])('daily crons fire on each day of a year in %s, once', (timeZone) => {
  const dateOf = new Intl.DateTimeFormat('sv-SE', { timeZone, dateStyle: 'short' });
  const days = Array.from({ length: 365 }, (_, index) =>
    new Date(Date.UTC(2027, 0, 1) + index * day).toISOString().slice(0, 10),
  );
  for (const cron of ['0 0 * * *', '45 1 * * *', '15 2 * * *', '30 23 * * *']) {
    const fired: string[] = [];
    for (let due = Date.UTC(2026, 11, 29); due < Date.UTC(2028, 0, 3); ) {
      due = nextTick({ cron }, due, timeZone, due)!;
      fired.push(dateOf.format(due));
    }
    expect(
      fired.filter((date) => date.startsWith('2027')),
      cron,
    ).toEqual(days);
  }
});
