import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describeWithPostgres, startPostgres } from '@layover/db/testing';
import postgres from 'postgres';
import { expect, test } from 'vitest';
import { routes, startFactory } from '../support/tower.ts';

describeWithPostgres('while the database is away', () => {
  test('no run and no flight is lost, money still stops, and the GROUND_STOP file still works', async () => {
    await using server = await startPostgres();
    await using factory = await startFactory(
      'server',
      {
        defaults: 'runner = "paid"\nfuel_usd = 2',
        agents: { a: 'entry = true', b: '' },
        rest: routes('a -> b'),
      },
      { databaseUrl: server.url },
    );
    await factory.trigger('a');
    const sender = await factory.next('a');
    await factory.trigger('a');
    const spender = await factory.next('a');

    await server.stop('immediate');
    expect((await fetch(`${factory.tower.url}/readyz`)).status).toBe(503);
    await expect(factory.trigger('a')).rejects.toThrow('cannot use its database');
    const sending = sender.send('b', 'sent in the dark');
    await spender.spend(2);
    await spender.gone;
    await server.start();
    expect((await sending).isError).toBe(false);
    expect(await factory.settled(spender)).toMatchObject({ status: 'halted', cost: { usd: 2 } });
    const receiver = await factory.next('b');
    expect(receiver.payload).toMatch(/sent in the dark$/);
    await sender.exit();
    expect((await factory.settled(sender)).status).toBe('succeeded');

    await server.stop('immediate');
    writeFileSync(join(factory.tower.dataDir, 'GROUND_STOP'), '');
    await receiver.gone;
    expect((await receiver.call('layover_status')).status).toBe(401);
    await server.start();
    await expect
      .poll(() => factory.show(receiver.id))
      .toMatchObject({ state: 'halted', detail: expect.stringContaining('Ground Stop') });
  });

  test('a Tower whose connection is cut as it starts tries again', async () => {
    await using factory = await startFactory('server', { agents: { a: 'entry = true' } });
    await factory.tower.stop();
    const sql = postgres(factory.database.url!, { max: 2 });
    let restarted;
    await sql.begin(async (tx) => {
      await tx`select from engine for update`;
      restarted = factory.restart();
      const cutOff = () => sql`
        select pg_terminate_backend(pid) from pg_stat_activity
        where datname = current_database() and wait_event_type = 'Lock'`;
      await expect.poll(cutOff).toHaveLength(1);
    });
    await sql.end();
    await restarted;
    await factory.trigger('a');
    expect((await factory.next('a')).payload).toMatch(/go$/);
  });
});
