import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { sql } from 'drizzle-orm';
import { expect, test } from 'vitest';
import { rows } from '../src/index.ts';
import { migrationsFolder } from '../src/migrate.ts';
import { openWithMigrations } from '../src/open.ts';
import {
  createTestDatabase,
  describeEachDatabase,
  describeWithPostgres,
  startPostgres,
} from '../src/testing/index.ts';
import { tempFolder } from './fixtures/folder.ts';

const journal = JSON.parse(readFileSync(join(migrationsFolder, 'meta/_journal.json'), 'utf8'));
const version = journal.entries.length;

/** The product's migrations, and then these. */
function laterMigrations(...scripts: string[]) {
  const folder = tempFolder();
  cpSync(migrationsFolder, folder.path, { recursive: true });
  const added = scripts.map((script, index) => {
    writeFileSync(join(folder.path, `later${index}.sql`), script);
    return { tag: `later${index}`, when: 9e12 + index };
  });
  writeFileSync(
    join(folder.path, 'meta/_journal.json'),
    JSON.stringify({ entries: [...journal.entries, ...added] }),
  );
  return folder;
}
const first = 'create table later (id int);\n--> statement-breakpoint\ninsert into later values (1)';
const second = 'alter table later add name text';

describeEachDatabase('migrations', (kind) => {
  test('an old schema is upgraded, all or nothing, and a later one is refused', async () => {
    await using place = await createTestDatabase(kind);
    const logged: string[] = [];
    async function openWith(...scripts: string[]) {
      using folder = laterMigrations(...scripts);
      const database = await openWithMigrations({ ...place, log: (line) => logged.push(line) }, folder.path);
      return await rows(database.db, sql`select * from later`).finally(database.close);
    }
    expect(await openWith(first)).toEqual([{ id: 1 }]);
    logged.length = 0;
    await expect(openWith(first, second, 'select 1/0')).rejects.toThrow(/^Could not bring.*division by zero/);
    expect(await openWith(first, second)).toEqual([{ id: 1, name: null }]);
    expect(logged).toEqual([`Upgraded the database schema from version ${version + 1} to ${version + 2}.`]);
    await expect(openWith(first)).rejects.toThrow(/knows only version \d+\. Upgrade Layover\.$/);
  });
});

describeWithPostgres('migrations on a shared server', () => {
  test('Towers that start at once on an empty database apply each migration once', async () => {
    await using server = await startPostgres();
    using folder = laterMigrations(`select pg_sleep(0.2); ${first}`);
    const options = { url: server.url, dataDir: folder.path, log: () => {} };
    const towers = await Promise.all([1, 2, 3, 4].map(() => openWithMigrations(options, folder.path)));
    expect(await rows(towers[0].db, sql`select * from later`)).toEqual([{ id: 1 }]);
    await towers[0].db.execute('update drizzle.__drizzle_migrations set created_at = 1');
    await Promise.all(towers.map((tower) => tower.close()));
    await expect(openWithMigrations(options, folder.path)).rejects.toThrow('did not make');
  });
});
