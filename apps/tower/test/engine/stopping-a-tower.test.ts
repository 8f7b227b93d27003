import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describeWithPostgres } from '@layover/db/testing';
import { expect, test } from 'vitest';
import { startFactory } from '../support/tower.ts';

/** It exits 0, and leaves a child that notes when it is asked to end, and stays. */
const leavesAChild = `(trap 'touch "$1"' TERM; touch "$1.ready"; while :; do sleep 0.05; done) &
until [ -e "$1.ready" ]; do sleep 0.05; done`;

describeWithPostgres('stopping a Tower at once', () => {
  test.skipIf(process.platform === 'win32')('does not undo a run that has exited', async () => {
    await using factory = await startFactory('server', {
      agents: { a: 'entry = true\nrunner = "sh"' },
      rest: '[runners.sh]\ncommand = ["sh", "{dir}/agent.sh", "{dir}/asked"]\ncost = "none"',
      files: { 'agent.sh': leavesAChild },
    });
    const id = await factory.trigger('a');
    const hasExited = async () =>
      existsSync(join(factory.dir, 'asked')) || (await factory.show(id)).state !== 'working';
    await expect.poll(hasExited).toBe(true);
    await factory.restart();
    expect((await factory.show(id)).runs).toMatchObject([{ status: 'succeeded' }]);
  });
});
