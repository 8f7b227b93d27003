/** Parameters reach both drivers as text, so that Postgres alone decides what they mean. */
export interface Statement {
  text: string;
  /** Null for a script: any number of statements, not prepared. */
  params: (string | null)[] | null;
}

export interface Result {
  /** Postgres's tag for what it did, such as `COMMIT`. */
  command: string;
  columns: string[];
  rows: unknown[][];
}

export interface Connection {
  /** Gives one result for each statement. */
  run(statement: Statement): Promise<Result[]>;
}

/** All that differs between the two databases. */
export interface Driver extends Connection {
  /** Lends a connection that nobody else uses until `use` has settled. */
  reserve<T>(use: (connection: Connection) => Promise<T>): Promise<T>;
  /** Lends a connection for long reading. It has no time limits, and keeps nobody waiting. */
  aside<T>(use: (connection: Connection) => Promise<T>): Promise<T>;
  /**
   * `onListen` is called whenever the subscription begins, so also after an outage, during which
   * notifications are lost. Neither callback may throw.
   */
  listen(channel: string, onNotify: (payload: string) => void, onListen?: () => void): Promise<void>;
  close(): Promise<void>;
}

export type Log = (message: string) => void;

/** How long a transaction may hold its locks without sending a statement. */
export const IDLE_TRANSACTION_SECONDS = 5;
