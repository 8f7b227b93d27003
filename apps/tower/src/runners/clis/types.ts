import type { Total } from '../totals.ts';
import type { Exit, Launch, LaunchRequest, Message, ReaderContext, Usage, Verdict } from '../types.ts';

/** Follows the usage in a run's JSON lines and files. */
export interface Meter {
  read(event: object): void;
  poll?(): Promise<void>;
  usage(): Usage;
  /** The conversation's total, for a CLI that keeps no record in which to look it up. */
  total?(): Total | undefined;
  /** The conversation's id, where a file shows it sooner than the output does. */
  conversationId?(): string;
}

/** The file in which a CLI keeps a conversation. */
export interface ConversationRecord {
  find(id: string, env: Record<string, string>): Promise<string | undefined>;
  /** What the CLI's totals will start from when it continues. */
  totalIn(path: string): Promise<Total>;
  /** It is the CLI's only copy, and the CLI still reads it after a change. */
  mayBeMasked?: boolean;
}

/** How a CLI continues a conversation. */
export interface Resumption {
  /** The dotted path of the conversation's id in its JSON lines. */
  idAt: string;
  record?: ConversationRecord;
  /** It can be continued only in the working folder where it began. */
  staysInFolder?: boolean;
}

/** Follows how a run is going, from its JSON lines. */
export interface Monitor {
  read(event: object): void;
  finished(): boolean;
  /** For a CLI that does not print the start of a tool call. */
  mayBeInToolCall?(): boolean;
  /** What the output says went wrong. `stderr` is the last few lines of it. */
  trouble(exit: Exit, stderr: string): Verdict | undefined;
}

/** Everything that Layover knows about one agent CLI. */
export interface Cli {
  title: string;
  /** The preset's launch. `extra` is the runner's and the agent's own arguments. */
  launch(request: LaunchRequest, extra: string[]): Pick<Launch, 'args'> & Additions;
  /** What the CLI needs however it is started, so also under a `command`. */
  prepare?(request: LaunchRequest): Additions;
  /** Makes a payload plain text to the CLI. */
  defuse?(payload: string): string;
  stop: Launch['stop'];
  /** Unset if every run starts afresh. */
  resumption?: Resumption;
  meter(context: ReaderContext): Meter;
  monitor(): Monitor;
  /** Undefined for an event that it does not understand. */
  messages(event: object): Message[] | undefined;
}

export type Additions = Partial<Pick<Launch, 'env' | 'files' | 'links'>>;
