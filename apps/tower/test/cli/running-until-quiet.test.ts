import { describeWithPostgres } from '@layover/db/testing';
import { expect, test } from 'vitest';
import { createProject } from '../support/cli.ts';

describeWithPostgres('layover run', () => {
  test('reports work that ended as its Tower started', async () => {
    await using project = await createProject('server', {
      agents: { a: 'entry = true\nrecovery = "never"' },
    });
    const tower = await project.serve();
    const { itineraryId } = await project.json('trigger', 'a', 'go');
    await project.next('a');
    tower.child.kill('SIGKILL');
    await tower.done;
    expect(await project.layover('run')).toMatchObject({
      code: 1,
      stdout: expect.stringContaining(`${itineraryId} failed`),
    });
    expect(await project.layover('run')).toMatchObject({
      code: 0,
      stdout: expect.stringContaining('nothing was ready to run'),
    });
  });

  test('ends when the Tower that it joined is stopped', async () => {
    await using project = await createProject('server', { agents: { a: 'entry = true' } });
    await project.serve();
    const run = project.start(['run', 'a', 'go']);
    await run.printed(`started  ${(await project.next('a')).id}`);
    await project.json('stop', '--now');
    expect(await run.done).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('`layover run` goes on'),
    });
  });
});
