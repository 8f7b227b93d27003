import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { createProject } from '../support/cli.ts';
import { startFactory } from '../support/tower.ts';

/** A resident whose CLI is a puppet, which is told its conversation as `GIVEN`. */
const sketch = (cumulative: string, port: string) => ({
  defaults: 'fuel_usd = 10\nmax_recovery_attempts = 1\nrecovery_backoff = "1s"',
  agents: { keeper: 'entry = true\nresident = true\nrunner = "talker"' },
  rest: `[runners.talker]
command = ${JSON.stringify(['env', 'GIVEN={conversation}', process.execPath, puppet, port, '{name}'])}
conversation = "session"
cost = { match = { type = "usage" }, usd = "usd", cumulative = ${cumulative} }`,
});
const puppet = fileURLToPath(new URL('../support/puppet.mjs', import.meta.url));
const portOf = ({ puppets }) => /"(\d+)"/.exec(puppets.runners)![1]!;
const usage = (session: string, usd: number) => ({ type: 'usage', session, usd });

async function startResident(cumulative: string) {
  const factory = await startFactory('server', { agents: { keeper: 'entry = true' } });
  await factory.push(sketch(cumulative, portOf(factory)));
  /** Plays one run, and gives the conversation that it was told to continue and what it was booked. */
  async function play(lines: object[], code = 0) {
    const run = await factory.next('keeper');
    for (const line of lines) await run.print(line);
    await run.exit(code);
    return [run.env.GIVEN, (await factory.settled(run)).cost.usd];
  }
  const work = (...lines: object[]) => factory.trigger('keeper').then(() => play(lines));
  return Object.assign(factory, { play, work });
}

test.each([
  ['false', [1, 2, 3]],
  ['true', [1, 2, 3]],
  ['"conversation"', [1, 3, 6]],
])('with cumulative = %s, runs that print %j are booked as they cost', async (cumulative, printed) => {
  await using factory = await startResident(cumulative);
  const booked: unknown[] = [];
  for (const usd of printed) booked.push(await factory.work(usage('a', usd)));
  expect(booked).toEqual([
    [undefined, 1],
    ['a', 2],
    ['a', 3],
  ]);
});

test('a conversation that begins again, or cannot be continued, is charged in full', async () => {
  await using factory = await startResident('"conversation"');
  await factory.work(usage('a', 1));
  expect(await factory.work(usage('b', 2))).toEqual(['a', 2]);
  expect(await factory.work(usage('b', 0.5), usage('b', 3))).toEqual(['b', 3]);

  await factory.trigger('keeper');
  expect(await factory.play([], 1)).toEqual(['b', 0]);
  expect(await factory.play([usage('--yolo', 4)])).toEqual([undefined, 4]);
  expect(await factory.work(usage('c', 5))).toEqual([undefined, 5]);

  const first = factory.tower;
  Object.assign(factory, await factory.addTower());
  await first.stop();
  expect(await factory.work(usage('c', 6))).toEqual([undefined, 6]);
});

test('a live run, and one that a crash cuts off, is charged only what it added', async () => {
  await using project = await createProject('server', { agents: {} });
  project.write(sketch('"conversation"', portOf(project)));
  const tower = await project.serve();
  await tower.api.itineraries.trigger.mutate({ name: 'keeper', body: 'one' });
  const first = await project.next('keeper');
  await first.print(usage('a', 1));
  await first.exit();

  const { itineraryId: id } = await tower.api.itineraries.trigger.mutate({ name: 'keeper', body: 'two' });
  await (await project.next('keeper')).print(usage('a', 3));
  await expect.poll(async () => (await tower.api.itineraries.show.query({ id })).runs[0]!.cost.usd).toBe(2);
  tower.child.kill('SIGKILL');
  await tower.done;

  const { api } = await project.serve();
  const third = await project.next('keeper');
  expect(third.env.GIVEN).toBe('a');
  await third.print(usage('a', 6));
  await third.exit();
  await expect.poll(async () => (await api.itineraries.show.query({ id })).state).toBe('finished');
  expect((await api.itineraries.show.query({ id })).runs.map(({ cost }) => cost.usd)).toEqual([2, 3]);
});
