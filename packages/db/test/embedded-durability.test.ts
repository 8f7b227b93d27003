import { existsSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openDatabase } from '../src/index.ts';
import { createTestDatabase } from '../src/testing/index.ts';
import { tempFolder } from './fixtures/folder.ts';
import { useChildren } from './fixtures/processes.ts';

const startChild = useChildren();
const createTable = 'create table notes (id int primary key)';
const insert = (id) => `insert into notes values (${id})`;
const ids = async (child) => (await child.run('select id from notes order by id')).rows?.map(({ id }) => id);

test('every commit is synced before it is acknowledged', async () => {
  await using place = await createTestDatabase('embedded');
  await using child = startChild(place);
  await child.run(createTable);
  const syncs = () => statSync(join(place.dataDir, 'syncs')).size;
  const counts: number[] = [];
  for (let id = 0; id < 21; id++) {
    const before = syncs();
    await child.run(insert(id));
    counts.push(syncs() - before);
  }
  counts.sort((a, b) => a - b);
  expect({ least: counts[0], median: counts[10] }).toEqual({ least: 1, median: 1 });
});

test('acknowledged commits survive kill -9, and the lock does not', async () => {
  await using place = await createTestDatabase('embedded');
  const acknowledged: number[] = [];
  for (const round of [0, 100]) {
    await using child = startChild(place);
    if (round === 0) await child.run(createTable);
    for (let id = round; id < round + 20; id++) {
      expect(await child.run(insert(id))).toEqual({ rows: [] });
      acknowledged.push(id);
    }
    void child.run(insert(round + 50));
  }
  await using child = startChild(place);
  expect(await ids(child)).toEqual(expect.arrayContaining(acknowledged));
});

test('kill -9 during the first start leaves a folder that works', async () => {
  using folder = tempFolder();
  const place = { dataDir: folder.path };
  await using first = startChild(place);
  const home = join(folder.path, 'database');
  const writing = () => readdirSync(home).some((name) => existsSync(join(home, name, 'base')));
  await expect.poll(writing, { interval: 2 }).toBe(true);
  await first.kill();
  await using second = startChild(place);
  expect(await second.run(createTable)).toEqual({ rows: [] });
  second.process.stdin.end();
  expect(await second.exited).toEqual([0, null]);
});

test('a second process is refused, and the first goes on', async () => {
  await using place = await createTestDatabase('embedded');
  await using first = startChild(place);
  await first.started;
  await using second = startChild(place);
  expect((await second.started).refused).toMatch(/^Another Layover process is using/);
  expect(await first.run(createTable)).toEqual({ rows: [] });
});

test.each(['full', 'broken'])('a %s disk fails the commit, and the database then reopens', async (fault) => {
  await using place = await createTestDatabase('embedded');
  await using child = startChild(place);
  await child.run(createTable);
  await child.run(insert(1));
  const marker = join(place.dataDir, fault);
  writeFileSync(marker, '');
  expect(await child.run(insert(2))).toMatchObject({ unavailable: true });
  expect(await child.run(insert(3))).toMatchObject({ unavailable: true });
  rmSync(marker);
  await expect.poll(() => child.run(insert(4))).toEqual({ rows: [] });
  // The commit that failed may have reached the disk.
  expect((await ids(child)).filter((id) => id !== 2)).toEqual([1, 4]);
  expect(child.logged).toEqual([
    expect.stringContaining('Reopening'),
    expect.stringContaining('check the free space'),
    'The embedded database is open again.',
  ]);
});

test('a folder from another Postgres, or a damaged one, is refused and left alone', async () => {
  await using place = await createTestDatabase('embedded');
  const open = () => openDatabase({ ...place, log: () => {} });
  const version = join(place.dataDir, 'database/pgdata/PG_VERSION');
  writeFileSync(version, '16\n');
  await expect(open()).rejects.toThrow(/written by Postgres 16.*Make a backup/);
  rmSync(version);
  await expect(open()).rejects.toThrow(/^Could not open the database.*PG_VERSION/);
  expect(existsSync(version)).toBe(false);
});
