import postgres from 'postgres';
import { type Connection, type Driver, IDLE_TRANSACTION_SECONDS, type Result } from './driver.ts';
import { DatabaseOpenError } from './errors.ts';
import { parsers } from './values.ts';

const STATEMENT_SECONDS = 15;
const UNKNOWN_TYPE = 705;
const noLimits = { statementSeconds: 0, idleSeconds: 0 };

export async function openServer(url: string, prepare: (driver: Driver) => Promise<void>): Promise<Driver> {
  // Migrations take as long as they need.
  const unhurried = connect(url, noLimits);
  try {
    await checkReachable(unhurried);
    await prepare(unhurried);
  } finally {
    await unhurried.close();
  }
  return connect(url, { statementSeconds: STATEMENT_SECONDS, idleSeconds: IDLE_TRANSACTION_SECONDS });
}

async function checkReachable(driver: Driver): Promise<void> {
  await driver.run({ text: 'select 1', params: null }).catch((error) => {
    throw new DatabaseOpenError(
      `Could not connect to the Postgres server: ${error.message || error.code}. Check DATABASE_URL, and that the server is running.`,
    );
  });
}

interface Limits {
  statementSeconds: number;
  idleSeconds: number;
}

function connect(url: string, limits: Limits): Driver {
  const pool = createPool(url, limits);
  return {
    ...toConnection(pool),
    async reserve(use) {
      const reserved = await pool.reserve();
      try {
        return await use(toConnection(reserved));
      } finally {
        reserved.release();
      }
    },
    aside(use) {
      const own = connect(url, noLimits);
      return own.reserve(use).finally(own.close);
    },
    async listen(channel, onNotify, onListen) {
      await pool.listen(channel, onNotify, onListen);
    },
    close: () => pool.end({ timeout: 5 }),
  };
}

function createPool(url: string, { statementSeconds, idleSeconds }: Limits): postgres.Sql {
  // An unescaped / ? or # in a password turns its parts into a host or a path, which errors would quote.
  if (!/^postgres(ql)?:\/\/[^/?#]*([/?][^@#]*)?$/.test(url)) {
    throw new DatabaseOpenError(
      'DATABASE_URL is not a Postgres address. Write it as postgres://user:password@host:5432/database, with any @ / ? or # in its parts percent-encoded.',
    );
  }
  try {
    return postgres(url, {
      onnotice: () => {},
      types: Object.fromEntries(
        Object.entries(parsers).map(([oid, parse]) => [
          oid,
          { to: +oid, from: [+oid], parse, serialize: String },
        ]),
      ),
      connect_timeout: 5,
      backoff: (retries) => Math.min(0.05 * 2 ** retries, 1),
      keep_alive: 10,
      idle_timeout: 60,
      // The server's own timeout cannot help once the server is cut off.
      queue_timeout: statementSeconds,
      query_timeout: statementSeconds,
      cancel_timeout: 2,
      connection: {
        application_name: 'layover',
        TimeZone: 'UTC',
        DateStyle: 'ISO',
        statement_timeout: statementSeconds * 1000,
        idle_in_transaction_session_timeout: idleSeconds * 1000,
      },
    });
  } catch (error) {
    throw new DatabaseOpenError(`DATABASE_URL cannot be used: ${(error as Error).message}. Correct it.`);
  }
}

function toConnection(sql: Pick<postgres.Sql, 'typed' | 'unsafe'>): Connection {
  return {
    async run({ text, params }) {
      // Given a type, the driver sends a new statement in one go. Otherwise it pauses half way to ask,
      // and a client frozen in that pause keeps its locks: the server does not count it as idle.
      const typed = params?.map((param) => sql.typed(param, UNKNOWN_TYPE));
      const answer = await sql.unsafe(text, typed ?? [], { prepare: !!params, simple: !params }).values();
      const results = 'command' in answer ? [answer] : (answer as (typeof answer)[]);
      return results.map(
        (rows): Result => ({
          command: rows.command,
          columns: rows.columns?.map(({ name }) => name) ?? [],
          rows,
        }),
      );
    },
  };
}
