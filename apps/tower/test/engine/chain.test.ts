import { describeEachDatabase } from '@layover/db/testing';
import { expect, test } from 'vitest';
import { trigger } from '../../src/itineraries/trigger.rules.ts';
import { routes, startFactory } from '../support/tower.ts';

describeEachDatabase('a chain of agents', (kind) => {
  test('carries work from a trigger to a result, with transcripts and cost on record', async () => {
    await using factory = await startFactory(kind, {
      agents: { writer: 'entry = true\nrunner = "paid"', editor: '' },
      rest: routes('writer -> editor'),
    });
    const id = await factory.trigger('writer', 'Write a haiku.');
    const writer = await factory.next('writer');
    expect(writer.payload).toMatch(/^You are writer.*Act as writer\..*Write a haiku\.$/s);
    await writer.spend(0.25);
    expect((await writer.send('editor', 'Old pond')).isError).toBe(false);

    // The sender has not ended.
    const editor = await factory.next('editor');
    expect(editor.payload).toMatch(/## Message from writer \[\w+\]\n\nOld pond$/);
    await writer.exit();
    await editor.print('edited');
    await editor.call('layover_report', { headline: 'Done', outcome: 'success', data: { lines: 3 } });
    await editor.exit();

    expect(await factory.quiet(id)).toMatchObject({
      state: 'finished',
      cost: { usd: 0.25, source: 'reported' },
      result: { headline: 'Done', outcome: 'success', data: { lines: 3 } },
      runs: [
        { agent: 'writer', status: 'succeeded', attempt: 1, cost: { usd: 0.25, source: 'reported' } },
        { agent: 'editor', status: 'succeeded', attempt: 1, cost: { usd: 0, source: 'reported' } },
      ],
      flights: [
        { from: null, to: 'writer', state: 'delivered' },
        { from: 'writer', to: 'editor', state: 'delivered', preview: 'Old pond' },
      ],
    });
    const { lines } = await factory.api.runs.transcript.query({ id: editor.id });
    expect(lines.map(({ text }) => text)).toEqual(['edited']);
    expect(await factory.api.runs.payload.query({ id: editor.id })).toEqual({ payload: editor.payload });
    expect((await factory.api.factories.costs.query()).total).toMatchObject({ cost: { usd: 0.25 }, runs: 2 });
    expect(factory.logs).toContainEqual(
      expect.objectContaining({ msg: 'Run ended', itinerary: id, run: editor.id }),
    );
    expect((await editor.call('layover_status')).status).toBe(401);
  });

  test('a look that shares a transaction with an event sees all that follows from it', async () => {
    await using factory = await startFactory(kind, { agents: { a: 'entry = true' } });
    const { engine, supervisor } = factory.tower;
    const request = { name: 'a', body: 'go', origin: 'trigger', by: 'test' } as const;
    const [, attended] = await Promise.all([
      engine.decide((turn) => trigger(turn, turn.world.factory('test'), request)),
      engine.read((world) =>
        Array.from(world.liveRuns.values(), ({ id }) => supervisor.find(id) !== undefined),
      ),
    ]);
    expect(attended).toEqual([true]);
  });
});
