/** @import { PGlite, messages } from '@electric-sql/pglite' */
/** @import { Statement } from '../driver.ts' */
/** @import { TextResult } from './messages.ts' */
import { protocol } from '@electric-sql/pglite';

const { serialize } = protocol;
const MAX_PREPARED = 300;

/**
 * Speaks the wire protocol, because `PGlite.query` parses and plans every statement anew.
 * @param {PGlite} pg
 * @returns {(statement: Statement) => Promise<TextResult[]>}
 */
export function statementRunner(pg) {
  /** Names by text, the least recently used first. @type {Map<string, string>} */
  const prepared = new Map();
  /** @type {Map<number, { oid: number, isArray: boolean }>} */
  const types = new Map();
  let count = 0;

  /** @param {Uint8Array[]} packets */
  const send = (...packets) => pg.execProtocolStream(Buffer.concat(packets), { syncToFs: false });

  /** @param {string} text */
  async function forget(text) {
    const name = prepared.get(text);
    prepared.delete(text);
    await send(serialize.close({ type: 'S', name }), serialize.sync());
  }

  /** @param {string} text @param {(string | null)[]} values */
  async function execute(text, values) {
    const known = prepared.get(text);
    const name = known ?? `s${count++}`;
    prepared.delete(text);
    const [oldest] = prepared.keys();
    if (oldest !== undefined && prepared.size >= MAX_PREPARED) await forget(oldest);
    prepared.set(text, name);
    try {
      return await send(
        ...(known ? [] : [serialize.parse({ name, text })]),
        serialize.bind({ statement: name, values }),
        serialize.describe({ type: 'P' }),
        serialize.execute({}),
        serialize.sync(),
      );
    } catch (error) {
      // It may never have been parsed, or a change of schema may have spoilt it.
      await forget(text);
      throw error;
    }
  }

  /** @param {number} oid */
  async function describeType(oid) {
    let type = types.get(oid);
    if (!type) {
      const { rows } = await pg.query(`select typelem from pg_type where oid = ${oid} and typcategory = 'A'`);
      type = { oid: rows[0]?.typelem ?? oid, isArray: rows.length > 0 };
      types.set(oid, type);
    }
    return type;
  }

  return async ({ text, params }) => {
    const answer = await (params ? execute(text, params) : send(serialize.query(text)));
    /** @type {TextResult[]} */
    const results = [];
    /** @type {Omit<TextResult, 'command'>} */
    let current = { columns: [], rows: [] };
    for (const message of answer) {
      if (message.name === 'rowDescription') {
        for (const { name, dataTypeID } of /** @type {messages.RowDescriptionMessage} */ (message).fields) {
          current.columns.push({ name, ...(await describeType(dataTypeID)) });
        }
      } else if (message.name === 'dataRow') {
        current.rows.push(/** @type {messages.DataRowMessage} */ (message).fields);
      } else if (message.name === 'commandComplete') {
        results.push({ ...current, command: /** @type {messages.CommandCompleteMessage} */ (message).text });
        current = { columns: [], rows: [] };
      }
    }
    return results;
  };
}
