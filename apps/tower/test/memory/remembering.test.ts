import { describeEachDatabase } from '@layover/db/testing';
import { expect, test } from 'vitest';
import { sha256 } from '../../src/ids.ts';
import { memoryTools } from '../../src/memory/tools.ts';
import { runOnce } from '../support/solo.ts';
import { startFactory } from '../support/tower.ts';

const agents = { coder: 'entry = true', tester: 'entry = true' };

describeEachDatabase('memory', (kind) => {
  test("is an agent's own, the Logbook is shared, and an edit loses nobody's words", async () => {
    await using factory = await startFactory(kind, { agents });
    const { memory } = factory.api;
    const agent = 'coder';
    const first = await runOnce(factory, agent, async (run) => {
      expect((await run.call('layover_memory_read')).text).toBe('It is empty.');
      await run.call('layover_memory_write', { text: `First\0 note ${run.env.LAYOVER_TOKEN}` });
      await run.call('layover_logbook_append', { text: 'For all' });
      expect((await run.call('layover_memory_write', { text: ' \n' })).isError).toBe(true);
    });
    expect(first.payload).not.toContain('Your memory');
    const tester = await runOnce(factory, 'tester', async (run) => {
      expect((await run.call('layover_logbook_read')).text).toMatch(/^### \S+, coder\n\nFor all$/);
    });
    expect(tester.payload).not.toContain('First');

    const read = await memory.show.query({ agent });
    expect(read.text).not.toContain(first.env.LAYOVER_TOKEN);
    const second = await runOnce(factory, agent, (run) =>
      run.call('layover_memory_write', { text: 'Meanwhile' }),
    );
    expect(second.payload).toMatch(
      /Act as coder.*## Your memory \[\w+\]\n\n### .*First\ufffd note.*## Message/s,
    );
    const edit = (text: string) => memory.edit.mutate({ agent, text, basedOn: read.revision });
    expect(await edit('\ufeffTidied\r\nup')).toEqual({ keptNotes: 1 });
    await expect(edit('A rival')).rejects.toThrow(/was edited by local .* not saved/);

    const { text } = await memory.show.query({ agent });
    expect(text).toMatch(/^Tidied\nup\n\n### \S+, coder\n\nMeanwhile\n$/);
    expect((await runOnce(factory, agent)).payload).toContain(`]\n\n${text}\n## Message`);
    expect(await memory.show.query({ agent, revision: 1 })).toEqual(read);
    const page = await memory.history.query({ agent, limit: 2 });
    expect(page.items).toMatchObject([
      { revision: 3, kind: 'edit', author: 'local' },
      { revision: 2, kind: 'note', runId: second.id, preview: 'Meanwhile' },
    ]);
    expect((await memory.history.query({ agent, cursor: page.nextCursor })).items).toMatchObject([
      { revision: 1 },
    ]);
    await expect(memory.show.query({ agent: 'codr' })).rejects.toThrow(/Did you mean "coder"/);
  });
});

test('a call that is tried again stores one note, and calls at once lose none', async () => {
  await using factory = await startFactory('server', { agents });
  await runOnce(factory, 'coder', async (run) => {
    const caller = {
      tower: factory.tower,
      runId: run.id,
      tokenHash: sha256(run.env.LAYOVER_TOKEN),
      callId: 'cal_1',
    };
    for (const _ of [1, 2]) await memoryTools.layover_logbook_append(caller, { text: 'once' });
    await Promise.all(
      [...'0123456789'].map((n) => run.call('layover_logbook_append', { text: `note ${n}` })),
    );
  });
  const { text } = await factory.api.memory.show.query();
  expect(text.match(/once/g)).toHaveLength(1);
  expect(new Set(text.match(/note \d/g)).size).toBe(10);
});

test('a large memory is cut and says so, and a full one tells a person', async () => {
  await using factory = await startFactory('server', { agents });
  const { memory } = factory.api;
  const agent = 'coder';
  const lines = (bytes: number) => `${'🛫'.repeat(31)}abc\n`.repeat(bytes / 128);
  await expect(memory.edit.mutate({ agent, text: lines(13 * 2 ** 20), basedOn: 0 })).rejects.toThrow(
    /12 MiB/,
  );
  await memory.edit.mutate({ agent, text: `${lines(12 * 2 ** 20 - 128)}The end`, basedOn: 0 });
  const { payload } = await runOnce(factory, agent, async (run) => {
    const { text } = await run.call('layover_memory_read');
    expect(text).toMatch(/^\(Cut: .*\n\n(🛫){31}abc\n.*The end$/su);
    expect(text.length).toBeLessThan(48_200);
    expect((await run.call('layover_memory_write', { text: lines(1280) })).text).toMatch(/no room/);
  });
  expect(payload).toMatch(/\(Cut: .*The end\n\n## Message/s);
  expect(payload.length).toBeLessThan(13_000);
  expect(await factory.inbox()).toMatchObject([
    { summary: expect.stringMatching(/memory of coder has reached/) },
  ]);
  await memory.edit.mutate({ agent, text: '', basedOn: 1 });
  expect(await factory.inbox()).toEqual([]);
  expect((await runOnce(factory, agent)).payload).not.toContain('Your memory');
});

test('after a fatal question the work goes on with the answer, and with what was noted', async () => {
  await using factory = await startFactory('server', { agents });
  const asker = await runOnce(factory, 'coder', async (run) => {
    await run.call('layover_memory_write', { text: 'Branch pushed' });
    await run.call('layover_logbook_append', { text: 'Region unclear' });
    await run.call('layover_help', { summary: 'Which region?', fatal: true });
    await run.call('layover_learn', { text: 'Regions are set by hand.' });
  });
  const { itineraryId } = await factory.settled(asker);
  expect((await factory.quiet(itineraryId)).state).toBe('awaiting_human');
  await factory.api.inbox.reply.mutate({ id: (await factory.inbox())[0]!.id, text: 'Use the northern one.' });

  const heir = await factory.next('coder');
  expect(heir.payload.match(/(?<=^## )\w+ \w*/gm)).toEqual([
    'Your memory',
    'Your learnings',
    'Handover ',
    'Answer from',
    'Message from',
  ]);
  expect(heir.payload).toContain(
    'your memory:\n\n> Branch pushed\n\nIt wrote to the Logbook:\n\n> Region unclear',
  );
  expect(heir.payload).toMatch(/> Which region\?.*> Use the northern one\./s);
  await heir.exit();
  expect((await factory.quiet(itineraryId)).state).toBe('finished');
});
