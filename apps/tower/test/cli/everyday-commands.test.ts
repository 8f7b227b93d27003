import { describeWithPostgres } from '@layover/db/testing';
import { expect, test } from 'vitest';
import { createProject } from '../support/cli.ts';
import { routes } from '../support/tower.ts';

const sketch = {
  agents: { writer: 'entry = true\nrunner = "paid"\nrecovery = "never"', editor: '', printer: '' },
  defaults: 'max_hops = 2',
  rest: `${routes('writer -> editor; approval = true', 'editor -> printer')}
[pipelines.poem]
entry = "writer"
flags = { rhyme = { default = false } }`,
};

describeWithPostgres('the everyday commands', () => {
  test('carry one itinerary through approval, a rail and a question', async () => {
    await using project = await createProject('server', sketch);
    const { json, layover } = project;
    await project.serve();
    const trigger = [
      'trigger',
      'poem',
      '古池や '.repeat(30),
      '--flag',
      'rhyme',
      '--key',
      'k',
      '--topic',
      't',
    ];
    const { itineraryId: id } = await json(...trigger);
    expect(await json(...trigger)).toEqual({ itineraryId: id, outcome: 'duplicate' });

    const writer = await project.next('writer');
    const following = project.start(['logs', writer.id, '-f']);
    await writer.print('thinking \u001b[31m\u009b');
    await following.printed('thinking \\u001b[31m\\u009b\n');
    expect((await layover('status')).stdout).toMatch(new RegExp(`1 of 4 in use.*${writer.id}  writer`, 's'));
    await writer.spend(0.5);
    await writer.send('editor', 'First draft');
    await writer.send('editor', 'Second draft');
    await writer.exit();
    expect((await following.done).stdout).toContain('"usd":0.5');
    expect((await json('logs', writer.id)).lines).toHaveLength(2);
    expect((await layover('logs', writer.id, '--raw')).stdout).toBe(following.stdout);
    expect((await json('show', writer.id, '--payload')).payload).toBe(writer.payload);
    expect((await layover('show', writer.id)).stdout).toMatch(/^writer succeeded.*Cost +\$0\.50/s);

    expect((await layover('inbox')).stdout).toMatch(/Second draft\n {2}layover approve /);
    const [second, first] = (await json('inbox')).items;
    await json('reject', first.id, '--reason', 'Too rough.');
    await json('approve', second.id, '--body', 'Third draft');
    const editor = await project.next('editor');
    expect(editor.payload).toMatch(/Third draft$/);
    await editor.send('printer', 'Print it');
    await editor.exit();
    await expect.poll(async () => (await layover('show', id)).stdout).toMatch(/halted.*layover extend/s);

    await json('extend', id, '--hops', '2', '--fuel', '$1.50');
    const printer = await project.next('printer');
    await printer.call('layover_help', { summary: 'Which paper?', fatal: true });
    await printer.exit();
    const [question] = (await json('inbox')).items;
    expect(question).toMatchObject({ kind: 'help', summary: 'Which paper?' });
    await json('reply', question.id, 'Vellum.');
    expect((await project.next('printer')).payload).toContain('Vellum.');
    expect((await layover('cancel', id)).stdout).toContain(`Cancelled ${id}.`);
    await expect
      .poll(() => json('show', id))
      .toMatchObject({
        state: 'cancelled',
        flags: { rhyme: true },
        cost: { usd: 0.5, source: 'reported' },
        rails: { fuelUsd: { limit: 6.5 } },
      });

    const { default: widthOf } = await import('string-width');
    for (const args of [['list'], ['show', id], ['status'], ['inbox', '--settled']]) {
      const { stdout } = await project.start(args, { env: { COLUMNS: '72' } }).done;
      expect(Math.max(...stdout.split('\n').map((line) => widthOf(line))), stdout).toBeLessThanOrEqual(72);
    }
  });

  test('look at stored work, and act on it, with no Tower serving', async () => {
    await using project = await createProject('server', sketch);
    const { json, layover } = project;
    const fail = async (...args: string[]) => {
      const run = project.start(['run', ...args, '--json']);
      await (await project.next('writer')).exit(3);
      expect((await run.done).code).toBe(1);
      return JSON.parse(run.stdout);
    };
    const first = await fail('writer', 'one');
    const second = await fail('poem', 'two');

    const [page, costs, status, inbox] = await Promise.all([
      json('list', '--limit', '1', '--state', 'failed'),
      layover('costs', '--by', 'agent', '--days', '2'),
      json('status'),
      json('inbox'),
    ]);
    expect(page.items).toMatchObject([{ id: second.itineraryId }]);
    expect((await json('list', '--cursor', page.nextCursor)).items).toMatchObject([
      { id: first.itineraryId },
    ]);
    expect(costs.stdout).toMatch(/writer +2 .* ≥\$0\.00\n.*≥ is a lower bound/s);
    expect(status).toMatchObject({ tower: null, inbox: inbox.items.length });
    expect(inbox.items.filter(({ kind }) => kind === 'failed')).toHaveLength(2);
    await json('resolve', inbox.items[0].id);

    project.write({
      ...sketch,
      agents: { ...sketch.agents, writer: 'entry = true\nprompt = "Try harder."' },
    });
    expect(await json('push')).toMatchObject({ changed: true });
    expect(await json('switch', 'poem', 'off')).toEqual({ pipeline: 'poem', on: false });
    expect((await layover('retry', first.runs[0].id, '--latest')).stdout).toContain('`layover run` goes on');
    expect(project.puppets.started).toHaveLength(2);
    expect(await layover('trigger', 'writer', 'x')).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/layover serve.*layover run/),
    });
    expect((await project.start(['list'], { env: { DATABASE_URL: undefined } }).done).stderr).toContain(
      'set DATABASE_URL',
    );

    const resumed = project.start(['run']);
    const writer = await project.next('writer');
    expect(writer.payload).toContain('Try harder.');
    await writer.exit();
    expect(await resumed.done).toMatchObject({ code: 0, stdout: expect.stringContaining('finished') });
  });

  test('run waits through back-off and for spawns, but not for a Layover', async () => {
    await using project = await createProject('server', {
      agents: { scout: 'entry = true', worker: '' },
      defaults: 'recovery_backoff = "1h"',
      rest: routes('scout -> worker; mode = "spawn"'),
    });
    await project.serve();
    const run = project.start(['run', 'scout', 'go', '--json']);
    const scout = await project.next('scout');
    await scout.send('worker', 'dig');
    await scout.call('layover_wait', { until: '1h', because: 'Later.' });
    await scout.exit();
    const worker = await project.next('worker');
    await worker.exit(1);
    await run.printed('worker: Backing off');
    await project.json('retry', worker.id);
    await (await project.next('worker')).exit();
    expect((await run.done).code).toBe(0);
    expect(JSON.parse(run.stdout).itineraries).toMatchObject([{ state: 'finished' }, { state: 'finished' }]);
    expect((await project.json('status')).tower).toMatchObject({ takesRuns: true });
  });

  test('logs prints each run of an itinerary, and follows it to its end', async () => {
    await using project = await createProject('server', { ...sketch, rest: routes('writer -> editor') });
    await project.serve();
    const { itineraryId: id } = await project.json('trigger', 'writer', 'go');
    const writer = await project.next('writer');
    const following = project.start(['logs', id, '-f']);
    await writer.print('draft');
    await following.printed('draft');
    await writer.send('editor', 'Edit it');
    await writer.exit();
    const editor = await project.next('editor');
    await editor.print('edited');
    await editor.exit();

    const stdout = `==> writer ${writer.id}\ndraft\n\n==> editor ${editor.id}\nedited\n`;
    expect(await following.done).toMatchObject({ code: 0, stdout });
    expect(await project.layover('logs', id)).toMatchObject({ code: 0, stdout });
    expect(await project.json('logs', id)).toMatchObject({
      id,
      runs: [
        { id: writer.id, agent: 'writer', lines: [{ text: 'draft' }] },
        { id: editor.id, agent: 'editor', lines: [{ text: 'edited' }] },
      ],
    });
    expect((await project.layover('retry', id)).stderr).toContain('takes one of its runs');
    const unknown = await project.layover('logs', 'itn_0', '--json');
    expect(JSON.parse(unknown.stdout).error.code).toBe('not_found');
  });
});
