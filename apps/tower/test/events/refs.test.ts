import { expect, test } from 'vitest';
import { startFactory } from '../support/tower.ts';

test('a ref outside a repository asks for help, so that no verdict is given on other files', async () => {
  await using factory = await startFactory('server', { agents: { checker: 'entry = true' } });
  const { state } = await factory.quiet(await factory.trigger('checker', 'go', { ref: 'main' }));
  expect(state).toBe('awaiting_human');
  expect(await factory.inbox()).toMatchObject([
    { summary: expect.stringContaining('A ref needs a git repository') },
  ]);
  expect(factory.puppets.started).toEqual([]);
});
