import { type Db, runText, toParameter } from '@layover/db';
import * as schema from '@layover/db/schema';
import { and, eq, getTableColumns, getTableName, isNull, notExists, type SQL, sql } from 'drizzle-orm';
import { toSnakeCase } from 'drizzle-orm/casing';
import type { PgTable } from 'drizzle-orm/pg-core';
import type { InboxItem } from './state.ts';
import type { Chunk, Turn } from './turn.ts';

export const changeChannel = 'layover_changes';

interface Writer {
  statement(parameter: string): string;
  encode(rows: Iterable<object>): string;
}

function encoderFor(type: string): (value: unknown) => unknown {
  if (type.startsWith('timestamp')) return (ms) => new Date(ms as number).toISOString();
  return type === 'bytea' ? toParameter : (value) => value;
}

/** Writes rows that come as one JSON parameter. Where `key` is taken, it does what `onConflict` says. */
function writerFor(table: PgTable, key: string[], onConflict: 'replace' | 'add' | 'keep'): Writer {
  const name = getTableName(table);
  const columns = Object.entries(getTableColumns(table)).map(([field, column]) => ({
    field,
    name: toSnakeCase(field),
    encode: encoderFor(column.getSQLType()),
  }));
  const names = columns.map((column) => column.name);
  const selected = names.map((each) =>
    onConflict === 'add' && !key.includes(each) ? `sum("${each}")` : `"${each}"`,
  );
  const updates = names
    .filter((each) => !key.includes(each))
    .map((each) => `"${each}" = ${onConflict === 'add' ? `${name}."${each}" + ` : ''}excluded."${each}"`);
  const grouping = onConflict === 'add' ? `group by ${key}` : '';
  const action = onConflict === 'keep' ? 'nothing' : `update set ${updates}`;
  return {
    statement: (parameter) =>
      `new_${name} as (insert into ${name} (${names.map((each) => `"${each}"`)}) select ${selected} from json_populate_recordset(null::${name}, ${parameter}::json) ${grouping} on conflict (${key}) do ${action})`,
    encode: (rows) =>
      JSON.stringify(
        Array.from(rows, (row) => {
          const encoded: Record<string, unknown> = {};
          for (const column of columns) {
            const value = (row as Record<string, unknown>)[column.field];
            if (value !== null) encoded[column.name] = column.encode(value);
          }
          return encoded;
        }),
      ),
  };
}

// After a commit whose answer was lost, the same place is written again, perhaps with more.
const chunkWriter = writerFor(schema.transcriptChunks, ['run_id', 'start'], 'replace');

/** Pieces of transcripts need no lock, so those of live runs are stored outside any turn. */
export async function saveChunks(db: Db, chunks: Chunk[]): Promise<void> {
  await runText(db, `with ${chunkWriter.statement('$1')} select 1`, [chunkWriter.encode(chunks)]);
}

const writers: [Writer, (turn: Turn) => Iterable<object>][] = [
  [writerFor(schema.factories, ['name'], 'replace'), (turn) => turn.factories],
  [writerFor(schema.spend, ['factory', 'at', 'pipeline'], 'replace'), (turn) => turn.spend],
  [writerFor(schema.itineraries, ['id'], 'replace'), (turn) => turn.itineraries],
  [writerFor(schema.tasks, ['itinerary_id', 'ordinal'], 'replace'), (turn) => turn.tasks],
  [writerFor(schema.flights, ['id'], 'replace'), (turn) => turn.flights],
  [writerFor(schema.runs, ['id'], 'replace'), (turn) => turn.runs],
  [writerFor(schema.bodies, ['root_id', 'id'], 'keep'), (turn) => turn.records.bodies],
  [writerFor(schema.titleTrigrams, ['itinerary_id'], 'keep'), (turn) => turn.records.titles],
  [chunkWriter, (turn) => turn.records.chunks],
  [writerFor(schema.reports, ['id'], 'keep'), (turn) => turn.records.reports],
  [writerFor(schema.audit, ['id'], 'keep'), (turn) => turn.records.audit],
  [writerFor(schema.scheduleTicks, ['id'], 'keep'), (turn) => turn.records.ticks],
  [
    writerFor(schema.dailyCosts, ['factory', 'day', 'pipeline', 'agent', 'model'], 'add'),
    (turn) => turn.records.costs,
  ],
];

const copyBody = `
  insert into bodies (root_id, id, text)
  select $3::text, id, text from bodies where id = $1 and root_id = $2
  on conflict do nothing`;

async function saveInbox(tx: Db, turn: Turn): Promise<InboxItem[]> {
  const { inbox, tasks } = schema;
  const opened = new Map<string, InboxItem>();
  const settle = (which: SQL | undefined) =>
    tx
      .update(inbox)
      .set({ settledAt: turn.now })
      .where(and(which, isNull(inbox.settledAt)));
  for (const change of turn.records.inbox) {
    if ('settle' in change) {
      await settle(eq(inbox.key, change.settle));
      opened.delete(change.settle);
      continue;
    }
    const { count = 1, itineraryId, runId, detail } = change.raise;
    const id = turn.id('inb');
    const [item] = await tx
      .insert(inbox)
      .values({ ...change.raise, id, count, createdAt: turn.now, lastSeenAt: turn.now })
      .onConflictDoUpdate({
        target: inbox.key,
        targetWhere: isNull(inbox.settledAt),
        set: { count: sql`${inbox.count} + ${count}`, lastSeenAt: turn.now, itineraryId, runId, detail },
      })
      .returning();
    if (item?.id === id) opened.set(item.key, item);
  }
  for (const key of new Set(turn.records.unawaited)) {
    const waiting = tx.select().from(tasks).where(eq(tasks.helpKey, key));
    await settle(and(eq(inbox.key, key), notExists(waiting)));
  }
  return [...opened.values()];
}

/**
 * Stores a turn under the next revision, and tells the other Towers. Its rows go in one statement.
 * Returns the inbox items that it opened.
 */
export async function save(tx: Db, turn: Turn): Promise<InboxItem[]> {
  const { world } = turn;
  const revision = ++world.revision;
  for (const row of [...turn.factories, ...turn.spend, ...turn.itineraries]) Object.assign(row, { revision });

  const values: unknown[] = [revision, world.groundStop];
  const parts = ['new_engine as (update engine set revision = $1::bigint, ground_stop = $2::jsonb)'];
  for (const [writer, rowsOf] of writers) {
    const encoded = writer.encode(rowsOf(turn));
    if (encoded !== '[]') parts.push(writer.statement(`$${values.push(encoded)}`));
  }
  const statement = `with ${parts.join(', ')} select pg_notify('${changeChannel}', $1::bigint::text)`;
  // All are sent before this first yields, so a statement that the caller sends next sees them.
  await Promise.all([
    runText(tx, statement, values),
    ...turn.records.bodyCopies.map(({ id, fromRootId, toRootId }) =>
      runText(tx, copyBody, [id, fromRootId, toRootId]),
    ),
  ]);
  return saveInbox(tx, turn);
}
