/** The database cannot be used as it is. The message is a sentence for the user, with a fix. */
export class DatabaseOpenError extends Error {
  override name = 'DatabaseOpenError';
}

/** Raised in place of Postgres, under the SQLSTATE that a server would give. */
export class SqlError extends Error {
  override name = 'SqlError';
  readonly code: string;

  constructor(code: string, message: string) {
    super(message);
    this.code = code;
  }
}

const passingFaults = [
  /^08(?!P01)...$/, // the connection failed (08P01 is a malformed message)
  /^53...$/, // disk full, out of memory, too many connections
  /^57(014|P0[1235])$/, // statement timeout, shutting down, starting up
  /^(58030|55P03|25P03|25006)$/, // I/O error, lock timeout, idle transaction, read-only after a failover
  /^(40001|40P01)$/, // lost to a concurrent transaction
  /^(CONNECTION_(CLOSED|DESTROYED|ENDED)|(CONNECT|QUERY|QUEUE)_TIMEOUT|CANCEL_UNANSWERED)$/,
  /^E(CONN(REFUSED|RESET|ABORTED)|PIPE|TIMEDOUT|(HOST|NET)(UNREACH|DOWN)|NOTFOUND|AI_AGAIN|NOSPC|DQUOT)$/,
];

/**
 * Whether trying again later may work, as opposed to a fault in the query.
 * If the error came from a commit, that commit may have happened.
 */
export function isUnavailable(error: unknown): boolean {
  if (!(error instanceof Error)) return false;
  const code = 'code' in error ? String(error.code) : '';
  return passingFaults.some((fault) => fault.test(code)) || isUnavailable(error.cause);
}
