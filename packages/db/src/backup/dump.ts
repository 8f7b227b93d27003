import { type Db, runText } from '../db.ts';
import { toParameter } from '../values.ts';
import { listTables, quoted, type Table } from './catalog.ts';

const ROWS_AT_ONCE = 500;
/** A larger row is fetched alone, so that a batch stays small whatever it holds. */
const SMALL_ROW_BYTES = 8192;

/** Says which table the rows after it belong to. Each row is a JSON array of Postgres's texts for its values. */
export interface Heading {
  table: string;
  columns: string[];
}

export const rowLine = (values: unknown[]): string => `${JSON.stringify(values.map(toParameter))}\n`;

async function* dumpTable(snapshot: Db, { name, columns }: Table): AsyncGenerator<string> {
  const heading: Heading = { table: name, columns: columns.map((column) => column.name) };
  yield `${JSON.stringify(heading)}\n`;
  const values = heading.columns.map((column) => `${quoted(column)}::text`).join(', ');
  const lines = `select ctid as place, to_json(array[${values}])::text as line from ${quoted(name)}`;
  const run = (text: string, ...params: unknown[]) => runText(snapshot, text, params);
  await run(`declare dump no scroll cursor for
    select place::text, case when octet_length(line) <= ${SMALL_ROW_BYTES} then line end as line
    from (${lines} offset 0) lines`);
  for (let count = ROWS_AT_ONCE; count === ROWS_AT_ONCE; ) {
    const batch = await run(`fetch ${ROWS_AT_ONCE} from dump`);
    count = batch.length;
    yield batch.map(({ line }) => (line === null ? '' : `${line}\n`)).join('');
    for (const { place } of batch.filter(({ line }) => line === null))
      yield `${(await run(`${lines} where ctid = $1::tid`, place))[0]?.line}\n`;
  }
  await run('close dump');
}

/** Every table of a snapshot, as lines of JSON. */
export async function* dumpTables(snapshot: Db): AsyncGenerator<string> {
  for (const table of await listTables(snapshot)) yield* dumpTable(snapshot, table);
}
