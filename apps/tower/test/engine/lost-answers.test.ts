import { itineraries } from '@layover/db/schema';
import { describeWithPostgres } from '@layover/db/testing';
import { eq } from 'drizzle-orm';
import { expect, test, vi } from 'vitest';
import { startFactory } from '../support/tower.ts';

describeWithPostgres('a commit whose answer is lost', () => {
  test('still reaches those who watch the itinerary that it ended', async () => {
    await using factory = await startFactory('server', { agents: { a: 'entry = true' } });
    const id = await factory.trigger('a');
    const run = await factory.next('a');
    const states: string[] = [];
    const watching = factory.api.itineraries.watch.subscribe(
      { id },
      { onData: ({ state }) => states.push(state) },
    );
    await expect.poll(() => states).toContain('working');

    const { db } = factory.tower;
    const transaction = db.transaction.bind(db);
    const losing = vi.spyOn(db, 'transaction').mockImplementation(async (work) => {
      const result = await transaction(work);
      const stored = await db.$count(itineraries, eq(itineraries.state, 'working'));
      if (stored > 0) return result;
      losing.mockRestore();
      throw Object.assign(new Error('The connection was reset.'), { code: 'ECONNRESET' });
    });
    await run.exit();
    await expect.poll(() => states).toContain('finished');
    watching.unsubscribe();
    expect((await factory.show(id)).runs).toMatchObject([{ status: 'succeeded' }]);
  });
});
