import { sql } from 'drizzle-orm';
import { type Db, rows, runText } from '../db.ts';
import { listTables, quoted, type Table } from './catalog.ts';
import type { Heading } from './dump.ts';

/** Some rows of one table, each the text of a JSON array. */
export interface Batch extends Heading {
  lines: string[];
}

/** Lets tables be filled in any order. The function returned checks the keys as it puts them back. */
async function dropForeignKeys(tx: Db): Promise<() => Promise<void>> {
  const keys = await rows<{ owner: string; name: string; definition: string }>(
    tx,
    sql`select conrelid::regclass::text as owner, conname::text as name, pg_get_constraintdef(oid) as definition
        from pg_constraint where contype = 'f' and connamespace = 'public'::regnamespace`,
  );
  for (const { owner, name } of keys)
    await runText(tx, `alter table ${owner} drop constraint ${quoted(name)}`, []);
  return async () => {
    for (const { owner, name, definition } of keys)
      await runText(tx, `alter table ${owner} add constraint ${quoted(name)} ${definition}`, []);
  };
}

async function insert(tx: Db, tables: Table[], { table, columns, lines }: Batch): Promise<void> {
  const known = tables.find(({ name }) => name === table)?.columns;
  const values = columns.map((column, index) => {
    const type = known?.find(({ name }) => name === column)?.type;
    if (!type) throw new Error(`it has a column ${table}.${column}, which is no part of its schema`);
    return `(line ->> ${index})::${type}`;
  });
  await runText(
    tx,
    `insert into ${quoted(table)} (${columns.map(quoted)}) overriding system value
     select ${values} from jsonb_array_elements($1::jsonb) line`,
    [`[${lines}]`],
  );
}

export async function loadTables(tx: Db, batches: AsyncIterable<Batch>): Promise<void> {
  const tables = await listTables(tx);
  const putKeysBack = await dropForeignKeys(tx);
  for await (const batch of batches) await insert(tx, tables, batch);
  await putKeysBack();
  for (const { name: table, columns } of tables) {
    for (const { name, sequence } of columns.filter((column) => column.sequence))
      await runText(tx, `select setval($1::regclass, max(${quoted(name)})) from ${quoted(table)}`, [
        sequence,
      ]);
    await runText(tx, `analyze ${quoted(table)}`, []);
  }
}
