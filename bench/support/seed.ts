import { type Db, openDatabase, runText } from '@layover/db';
import { type Bench, until } from './bench.ts';
import { runChains, startLayover, stepsInChain } from './chains.ts';

const chainsAtOnce = 2000;

/** Copy number `n` of an id. Its leading zeros sort it before every real one, as an older id would. */
const copyOf = (column: string) => `left(${column}, 4) || lpad(n::text, 8, '0') || right(${column}, 8)`;
const idColumns = ['id', 'itinerary_id', 'root_id', 'run_id', 'from_run_id'];
const tables = ['itineraries', 'tasks', 'flights', 'runs', 'bodies', 'transcript_chunks'];

/** A statement that copies a table's real rows once for each number from $1 to $2, dated `$3 * n` s into the year. */
async function copierOf(db: Db, table: string): Promise<string> {
  const columns = (await runText(
    db,
    `select column_name::text as name, data_type::text as type from information_schema.columns
     where table_name = $1 and table_schema = 'public' order by ordinal_position`,
    [table],
  )) as { name: string; type: string }[];
  const values = columns.map(({ name, type }) => {
    if (type.startsWith('timestamp')) return `${name} - interval '365 days' + make_interval(secs => age)`;
    if (table === 'bodies' && name === 'id') return name;
    // Bodies are cut short, which spares gigabytes and leaves their index at full size.
    if (table === 'bodies' && name === 'text') return 'left(text, 60)';
    if (name === 'title') return `'Fix issue ' || n || ' in ' || left(md5(n::text), 8) || ', and add a test'`;
    if (name === 'state' && table === 'itineraries')
      return `case when n % 10 = 0 then 'failed' else state end`;
    return idColumns.includes(name) ? copyOf(name) : `"${name}"`;
  });
  await runText(db, `create table real_${table} as table ${table}`, []);
  return `insert into ${table} select ${values} from real_${table},
    (select n, n * $3::float8 as age from generate_series($1::int, $2::int) n) copies order by n`;
}

/** What a year leaves beside its runs. */
const records = `
  insert into daily_costs select factory, day - n, pipeline, agent, model, runs, estimated_runs, unreported_runs,
    cost, charged, input_tokens, output_tokens, cache_read_tokens, cache_write_tokens
    from daily_costs, generate_series(2, 365) n;
  insert into title_trigrams
    select id, array(select substr(lower(title), at, 3) from generate_series(1, length(title) - 2) at)
    from itineraries on conflict do nothing;
  insert into reports (id, itinerary_id, run_id, agent, headline, created_at)
    select 'cal' || substr(id, 4), id, 'run' || substr(id, 4), entry, title, created_at from itineraries;
  insert into audit (id, at, actor, action, factory, subject)
    select 'aud' || substr(id, 4), created_at, 'local', 'trigger', factory, id from itineraries;
  insert into schedule_ticks (id, factory, pipeline, at, skipped, detail)
    select 'tck' || substr(id, 4), factory, 'nightly', created_at, false, id from itineraries;
  insert into inbox (id, key, kind, factory, itinerary_id, summary, count, created_at, last_seen_at, settled_at)
    select 'inb' || substr(id, 4), id, 'failed', factory, id, title, 1, created_at, created_at, created_at
    from itineraries where state = 'failed'`;

/** Runs one real chain, and copies its rows until a year holds `runs` runs. */
export async function seedHistory(
  bench: Bench,
  where: { databaseUrl?: string; dataDir: string },
  runs: number,
) {
  {
    await using tower = await startLayover(bench, 1, where);
    await runChains(tower, 1);
    await until('the chain to settle', async () => (await tower.api.tower.info.query()).liveRuns === 0);
  }
  const { db, close } = await openDatabase({ url: where.databaseUrl, dataDir: where.dataDir, log: () => {} });
  const chains = Math.ceil(runs / stepsInChain) - 1;
  for (const table of tables) {
    const copier = await copierOf(db, table);
    for (let first = 1; first <= chains; first += chainsAtOnce) {
      await db.transaction(async (tx) => {
        // Skips the checks of foreign keys, which would take most of the time.
        await runText(
          tx,
          'set local session_replication_role = replica; set local synchronous_commit = off',
          [],
        );
        const last = Math.min(chains, first + chainsAtOnce - 1);
        await runText(tx, copier, [first, last, (365 * 86_400) / (chains + 1)]);
      });
    }
    await runText(db, `drop table real_${table}`, []);
  }
  for (const statement of records.split(';')) await runText(db, statement, []);
  for (const table of [...tables, 'title_trigrams', 'reports', 'audit', 'inbox', 'schedule_ticks'])
    await runText(db, `vacuum analyze ${table}`, []);
  await close();
}
