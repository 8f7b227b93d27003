import { runText } from '@layover/db';
import { describeWithPostgres } from '@layover/db/testing';
import { expect, test } from 'vitest';
import { startFactory } from '../support/tower.ts';

describeWithPostgres('changes that come while the lock is awaited', () => {
  test('share the commit, and the fault of one fails no other', async () => {
    await using factory = await startFactory('server', { agents: { a: 'entry = true' } });
    const { db, engine } = factory.tower;
    const isAwaited = async () =>
      (
        await runText(
          db,
          'select 1 from pg_stat_activity where datname = current_database() and wait_event_type = $1',
          ['Lock'],
        )
      ).length > 0;

    async function behindLock(first, later) {
      const answers = await db.transaction(async (tx) => {
        await runText(tx, 'select 1 from engine for update', []);
        const early = engine.decide(first);
        await expect.poll(isAwaited).toBe(true);
        return { all: Promise.allSettled([early, ...later.map((rule) => engine.decide(rule))]) };
      });
      return answers.all;
    }
    const change = (turn) => {
      turn.setGroundStop(null);
      return turn.world.revision;
    };
    const fault = (turn) => {
      change(turn);
      throw new Error('A bug.');
    };

    const [first, second] = await behindLock(change, [change]);
    expect(second).toEqual({ status: 'fulfilled', value: first.value });

    const answers = await behindLock(change, [fault, change]);
    expect(answers.map(({ status }) => status)).toEqual(['fulfilled', 'rejected', 'fulfilled']);
    expect(await engine.read(({ revision }) => revision)).toBe(first.value + 3);
  });
});
