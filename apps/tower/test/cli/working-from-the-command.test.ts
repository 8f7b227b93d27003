import { readFileSync, writeFileSync } from 'node:fs';
import { describeEachDatabase, describeWithPostgres } from '@layover/db/testing';
import { expect, test } from 'vitest';
import { createProject } from '../support/cli.ts';
import { routes } from '../support/tower.ts';

const chain = {
  agents: { writer: 'entry = true\nrunner = "paid"', editor: '' },
  rest: routes('writer -> editor'),
};

describeEachDatabase('layover run', (kind) => {
  test('works a file with a BOM and CRLF, under spaces and accents, and leaves it to be looked at', async () => {
    await using project = await createProject(
      kind,
      {
        ...chain,
        agents: { ...chain.agents, editor: 'prompt_file = "éditeur.md"' },
        files: { 'prompts/éditeur.md': '\ufeffEdit it.\r\nBe brief.\r\n' },
      },
      { folder: 'Mes données/usine à été' },
    );
    writeFileSync(project.config, `\ufeff${readFileSync(project.config, 'utf8').replaceAll('\n', '\r\n')}`);
    const run = project.start(['run', 'writer', '-'], { input: '\ufeffWrite a haiku.' });
    const writer = await project.next('writer');
    await run.printed(`writer started  ${writer.id}`);
    await writer.spend(0.25);
    await writer.send('editor', 'Old pond\u001b[2J');
    await writer.exit();
    const editor = await project.next('editor');
    expect(editor.payload).toContain('Edit it.\nBe brief.');
    await editor.call('layover_report', { headline: 'Done\u001b]0;x\u0007', outcome: 'success' });
    await editor.exit();

    const { code, stdout, stderr } = await run.done;
    expect(code, stderr).toBe(0);
    expect(stdout).toMatch(/^Result from editor: Done.*\(success\)\nitn_\w+ finished, .*\$0\.25\n/);
    expect(stderr).toContain('writer → editor');
    const story = await project.layover('show', /itn_\w+/.exec(stdout)![0]);
    expect(story.stdout).toMatch(/^Write a haiku\.\n.*writer succeeded.*writer → editor.*editor succeeded/s);
    expect(stdout + stderr + story.stdout).not.toContain('\u001b');
  });
});

describeWithPostgres('layover trigger --wait', () => {
  test('follows a steer and a restart on another port, and exits 1 on a failure outcome', async () => {
    await using project = await createProject('server', chain);
    const tower = await project.serve();
    const waiting = project.start(['trigger', 'writer', 'go', '--wait', '--json']);
    const first = await project.next('writer');
    await project.json('steer', first.id, 'Make it rhyme.');
    const second = await project.next('writer');
    expect(second.payload).toContain('Make it rhyme.');
    await waiting.printed(second.id);

    tower.child.kill('SIGKILL');
    await waiting.printed('out of reach');
    await project.serve();
    const third = await project.next('writer');
    await third.call('layover_report', { headline: 'No rhyme', outcome: 'failure' });
    await third.exit();
    const { code, stdout } = await waiting.done;
    expect(code).toBe(1);
    expect(JSON.parse(stdout)).toMatchObject({
      itineraryId: expect.stringMatching(/^itn_/),
      state: 'finished',
      runs: [{ status: 'steered' }, { status: 'interrupted' }, { status: 'succeeded' }],
    });
  });

  test('gives the result of its own work, not of the work that held its topic', async () => {
    await using project = await createProject('server', chain);
    const { api } = await project.serve();
    const { itineraryId: holder } = await project.json('trigger', 'writer', 'first', '--topic', 't');
    const first = await project.next('writer');
    async function queue(body: string) {
      const command = project.start(['trigger', 'writer', body, '--topic', 't', '--wait', '--json']);
      await command.printed('That topic is at work');
      return command;
    }
    const [second, third, fourth] = [await queue('second'), await queue('third'), await queue('fourth')];
    const { flights } = await api.itineraries.show.query({ id: holder });
    await api.itineraries.cancel.mutate({ id: flights.at(-1)!.id });
    expect(await fourth.done).toMatchObject({ code: 1, stdout: expect.stringContaining('was cancelled') });

    await first.call('layover_report', { headline: 'First', outcome: 'success' });
    await first.exit();
    const failing = await project.next('writer');
    await failing.call('layover_report', { headline: 'Second', outcome: 'failure' });
    await failing.call('layover_wait', { until: '1h', because: 'More may come.' });
    await failing.exit();
    const woken = await project.next('writer');
    await woken.call('layover_report', { headline: 'Third', outcome: 'success' });
    await woken.exit();

    expect([(await second.done).code, (await third.done).code]).toEqual([1, 0]);
    const results = [second, third].map(({ stdout }) => JSON.parse(stdout));
    expect(results.map(({ result }) => result.headline)).toEqual(['Second', 'Third']);
    expect(results.map(({ itineraryId }) => itineraryId)).toEqual(results.map(({ id }) => id));
  });
});
