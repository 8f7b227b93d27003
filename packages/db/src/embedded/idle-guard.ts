import { type Connection, IDLE_TRANSACTION_SECONDS, type Log } from '../driver.ts';
import { SqlError } from '../errors.ts';

/**
 * Rolls back a transaction that sits on the only connection, as a server's idle timeout would.
 * The usual cause is a query on the outer handle, which waits for the transaction that waits for it.
 */
export function guardAgainstIdling<T>(
  connection: Connection,
  use: (connection: Connection) => Promise<T>,
  log: Log,
): Promise<T> {
  let running = 0;
  let idleSeconds = 0;
  let ended: Error | undefined;
  let timer: NodeJS.Timeout;

  async function run(statement: Parameters<Connection['run']>[0]) {
    if (ended) throw ended;
    running++;
    idleSeconds = 0;
    return connection.run(statement).finally(() => running--);
  }

  return new Promise<T>((resolve, reject) => {
    // Ticks are counted so that time spent asleep is not.
    timer = setInterval(() => {
      if (running > 0 || ended || ++idleSeconds < IDLE_TRANSACTION_SECONDS) return;
      ended = new SqlError(
        '25P03',
        `A transaction was rolled back after it left the embedded database idle for ${IDLE_TRANSACTION_SECONDS} s. Inside a transaction, use only its own handle.`,
      );
      log(ended.message);
      const fail = () => reject(ended);
      connection.run({ text: 'rollback', params: null }).then(fail, fail);
    }, 1000);
    use({ run }).then(resolve, reject);
  }).finally(() => clearInterval(timer));
}
