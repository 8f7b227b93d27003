import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { sql } from 'drizzle-orm';
import { expect, test } from 'vitest';
import { appliedMigrations, dumpTables, restoreDatabase } from '../src/backup/index.ts';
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

describeEachDatabase('a backup and a later release', (kind) => {
  test('a table that is new is backed up unasked, and later migrations apply to its rows', async () => {
    await using source = await createTestDatabase(kind);
    await using target = await createTestDatabase('embedded');
    const table = 'create table later (id serial, "odd name" jsonb, list text[], bytes bytea)';
    using older = laterMigrations(table);
    using newer = laterMigrations(table, 'alter table later rename "odd name" to value');
    const database = await openWithMigrations({ ...source, log() {} }, older.path);
    await database.db.execute(`insert into later ("odd name", list, bytes) values
      ('null', '{"a,b",NULL}', '\\x00ff'), (null, null, null), (to_jsonb(repeat('x', 20000)), '{}', '')`);
    const batches = [];
    const migrations = await database.withSnapshot(async (snapshot) => {
      await database.db.execute('delete from later');
      for await (const text of dumpTables(snapshot)) {
        if (text.startsWith('{')) batches.push({ ...JSON.parse(text), lines: [] });
        else batches.at(-1).lines.push(...text.split('\n').filter(Boolean));
      }
      return appliedMigrations(snapshot);
    });
    await database.close();

    const options = { ...target, log() {} };
    await restoreDatabase(
      options,
      { migrations, batches: Readable.from(batches), async finish() {} },
      newer.path,
    );
    const { db, close } = await openWithMigrations(options, newer.path);
    await db.execute('insert into later default values');
    const query = sql`select id, length(value::text), list::text, bytes::text from later order by id`;
    expect((await rows<object>(db, query).finally(close)).map(Object.values)).toEqual([
      [1, 4, '{"a,b",NULL}', '\\x00ff'],
      [2, null, null, null],
      [3, 20002, '{}', '\\x'],
      [4, null, null, null],
    ]);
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
