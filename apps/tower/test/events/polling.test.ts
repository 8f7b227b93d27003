import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { living } from '../processes/support.ts';
import { controlledClock, hour, minute } from '../support/clock.ts';
import { startFactory } from '../support/tower.ts';
import { listed, nextTick, ticksOf } from './support.ts';

const poll = JSON.stringify([process.execPath, fileURLToPath(new URL('fixtures/poll.mjs', import.meta.url))]);
const env = { TOKEN: 'a-long-secret-token', UNNAMED: 'not for the poll' };
const sketch = (timeout = '1h', command = poll) => ({
  agents: { worker: '' },
  defaults: 'env_from = "TOKEN"',
  rest: `[pipelines.queue]\nentry = "worker"\noverlap = "allow"
trigger = { every = "5m", poll = ${command}, poll_timeout = "${timeout}" }`,
});

async function start() {
  const clock = controlledClock();
  const factory = await startFactory('server', sketch(), { now: clock.now, env });
  const log = join(factory.dir, 'polls');
  const plan = (next: object) => writeFileSync(join(factory.dir, 'next.json'), JSON.stringify(next));
  return Object.assign(factory, {
    clock,
    plan,
    polls: () =>
      existsSync(log)
        ? readFileSync(log, 'utf8')
            .trim()
            .split('\n')
            .filter(Boolean)
            .map((line) => JSON.parse(line))
        : [],
    tick(next: object) {
      plan(next);
      return nextTick(factory, clock, 5 * minute);
    },
  });
}

test('each line is a trigger, no line is no run, and of two Towers one polls', async () => {
  await using factory = await start();
  await factory.addTower();
  expect(await factory.tick({})).toBe('The poll printed 0 triggers, 0 new.');
  expect(await listed(factory)).toEqual([]);
  const out = `\uFEFF{"body":"One ${env.TOKEN}","key":1}\r\n\r\n{"body":"Two","key":"b"}\r\n{"body":"Again","key":"1"}`;
  expect(await factory.tick({ out })).toBe('The poll printed 3 triggers, 2 new.');
  expect(await factory.tick({ out })).toBe('The poll printed 3 triggers, 0 new.');
  expect(await listed(factory)).toMatchObject([{ title: 'One [masked]', origin: 'poll' }, { title: 'Two' }]);
  expect(factory.polls()).toHaveLength(3);
  expect(factory.polls()[0].env.TOKEN).toBe(env.TOKEN);
  expect(Object.keys(factory.polls()[0].env).filter((name) => /UNNAMED|VITEST/.test(name))).toEqual([]);
});

test('a poll that fails, hangs or prints rubbish raises one help request, which goes once it works', async () => {
  await using factory = await start();
  const good = '{"body":"Good","key":"good"}\n';
  async function expectOneRequest(next: object, words: string) {
    await factory.tick(next);
    await factory.tick(next);
    const items = await factory.inbox();
    expect(items).toMatchObject([
      { kind: 'help', category: 'poll', summary: expect.stringContaining(words) },
    ]);
    await factory.push(sketch());
    await factory.tick({});
    expect(await factory.inbox()).toEqual([]);
    return items[0]!.detail;
  }
  expect(
    await expectOneRequest({ out: good, code: 3, err: `Bad token ${env.TOKEN}` }, 'exit code 3'),
  ).toContain('Bad token [masked]');
  await expectOneRequest({ flood: true }, 'over 16 MiB');
  await factory.push(sketch('1s'));
  await expectOneRequest({ out: good, hang: true }, 'poll_timeout of 1s');
  expect(living(factory.polls().flatMap(({ pid, child }) => (child ? [pid, child] : [])))).toEqual([]);
  await factory.push(sketch('1h', '["./missing"]'));
  await expectOneRequest({}, 'could not be started');
  expect(
    await expectOneRequest({ out: '{"body":"Typo","kye":1}\n{"body":"Null","key":null}' }, 'no trigger'),
  ).toContain('kye');
  expect(await listed(factory)).toEqual([]);
  expect(await expectOneRequest({ out: `<html>\0\n${good}` }, 'no trigger')).toContain('<html>');
  expect(await listed(factory)).toMatchObject([{ title: 'Good' }]);
});

test('polls never overlap, end with a Ground Stop or their Tower, and are not run by a visitor', async () => {
  await using factory = await start();
  const { clock, polls } = factory;
  async function hang() {
    const before = polls().length;
    factory.plan({ hang: true });
    await clock.advance(factory, 5 * minute);
    await expect.poll(polls).toHaveLength(before + 1);
    return [polls().at(-1).pid, polls().at(-1).child];
  }
  const first = await hang();
  expect(await factory.tick({})).toContain('still running');
  await factory.api.tower.groundStop.mutate({});
  await expect.poll(() => ticksOf(factory)).toHaveLength(2);
  expect(living(first)).toEqual([]);
  expect(await factory.tick({})).toContain('Ground Stop');
  await factory.api.tower.releaseGroundStop.mutate({});
  expect(polls()).toHaveLength(1);

  const second = await hang();
  factory.plan({ out: '{"body":"After the restart"}' });
  await factory.restart({ visiting: true });
  expect(living(second)).toEqual([]);
  await clock.advance(factory, hour);
  await factory.restart({ watchOnly: true });
  expect(polls()).toHaveLength(2);
  await factory.restart();
  await expect.poll(() => listed(factory)).toMatchObject([{ title: 'After the restart' }]);
  expect(polls()).toHaveLength(3);
  expect(await factory.inbox()).toEqual([]);
});
