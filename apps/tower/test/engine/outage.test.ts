import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describeWithPostgres, startPostgres } from '@layover/db/testing';
import { expect, test } from 'vitest';
import { routes, startFactory } from '../support/tower.ts';

describeWithPostgres('while the database is away', () => {
  test('no run and no flight is lost, money still stops, and the GROUND_STOP file still works', async () => {
    await using postgres = await startPostgres();
    await using factory = await startFactory(
      'server',
      {
        defaults: 'runner = "paid"\nfuel_usd = 2',
        agents: { a: 'entry = true', b: '' },
        rest: routes('a -> b'),
      },
      { databaseUrl: postgres.url },
    );
    await factory.trigger('a');
    const sender = await factory.next('a');
    await factory.trigger('a');
    const spender = await factory.next('a');

    await postgres.stop('immediate');
    expect((await fetch(`${factory.tower.url}/readyz`)).status).toBe(503);
    await expect(factory.trigger('a')).rejects.toThrow('cannot use its database');
    const sending = sender.send('b', 'sent in the dark');
    await spender.spend(2);
    await spender.gone;
    await postgres.start();
    expect((await sending).isError).toBe(false);
    expect(await factory.settled(spender)).toMatchObject({ status: 'halted', cost: { usd: 2 } });
    const receiver = await factory.next('b');
    expect(receiver.payload).toMatch(/sent in the dark$/);
    await sender.exit();
    expect((await factory.settled(sender)).status).toBe('succeeded');

    await postgres.stop('immediate');
    writeFileSync(join(factory.tower.dataDir, 'GROUND_STOP'), '');
    await receiver.gone;
    expect((await receiver.call('layover_status')).status).toBe(401);
    await postgres.start();
    await expect
      .poll(() => factory.show(receiver.id))
      .toMatchObject({ state: 'halted', detail: expect.stringContaining('Ground Stop') });
  });
});
