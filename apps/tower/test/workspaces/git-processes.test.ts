import { expect, test, vi } from 'vitest';
import { commit, createScratch, startTeam, teamIn, write } from './support.ts';

const started = vi.hoisted(() => [] as string[]);

vi.mock('execa', async (original) => {
  const real = await original<typeof import('execa')>();
  function execa(command: string, args: string[], options: object) {
    if (command === 'git') started.push(args[1]!);
    return real.execa(command, args, options);
  }
  return { ...real, execa };
});

test('a snapshot and a save start few git processes', async () => {
  await using scratch = createScratch();
  const repository = scratch.repository('app', { 'app.txt': 'one\n' });
  // With one Slot the tester waits, and adds nothing to the count for the snapshot.
  await using factory = await startTeam(teamIn(repository, '', { defaults: 'max_concurrent_runs = 1' }));
  async function counted(work: () => Promise<unknown>) {
    started.length = 0;
    await work();
    return [...started];
  }

  const saved = await factory.begin('build');
  commit(saved.cwd, { 'app.txt': 'two\n' });
  write(saved.cwd, { 'new.txt': 'new' });
  const save = await counted(saved.finish);
  const sender = await factory.begin('build');
  write(sender.cwd, { 'app.txt': 'three\n' });
  const snapshot = await counted(() => sender.send('tester', 'Test it'));
  const unchanged = await counted(() => sender.send('tester', 'Test it again'));
  expect(save.length, `${save}`).toBeLessThanOrEqual(19);
  expect(snapshot.length, `${snapshot}`).toBeLessThanOrEqual(11);
  expect(unchanged.length, `${unchanged}`).toBeLessThanOrEqual(5);
});
