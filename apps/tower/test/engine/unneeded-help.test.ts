import { describeWithPostgres } from '@layover/db/testing';
import { expect, test } from 'vitest';
import { startFactory } from '../support/tower.ts';

describeWithPostgres('a help request that stopped work', () => {
  test('leaves the inbox with the last work that waits for it', async () => {
    await using factory = await startFactory('server', { agents: { a: 'entry = true' } });
    async function blocked() {
      const id = await factory.trigger('a');
      const run = await factory.next('a');
      await run.call('layover_help', { summary: 'Which branch?', fatal: true });
      await run.exit();
      await factory.quiet(id);
      return { id, run };
    }
    const [first, second] = [await blocked(), await blocked()];
    await factory.api.itineraries.cancel.mutate({ id: first.id });
    expect(await factory.inbox()).toMatchObject([{ kind: 'help', count: 2 }]);
    await factory.api.runs.steer.mutate({ id: second.run.id, text: 'Use main.' });
    expect(await factory.inbox()).toEqual([]);

    const replacement = await factory.next('a');
    await replacement.call('layover_help', { summary: 'Which remote?', fatal: true });
    await replacement.call('layover_help', { summary: 'The docs are out of date.' });
    await factory.api.itineraries.cancel.mutate({ id: second.id });
    await factory.settled(replacement);
    expect(await factory.inbox()).toMatchObject([{ summary: 'The docs are out of date.' }]);
  });
});
