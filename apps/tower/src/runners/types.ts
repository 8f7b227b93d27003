import type { AgentSettings, Micros } from '@layover/config';
import type { Conversation } from '@layover/db/schema';

/** `input` leaves out cached tokens, and `output` includes reasoning, whatever the CLI's own habit. */
export interface Tokens {
  input: number;
  output: number;
  cacheRead: number;
  cacheWrite: number;
}

/** What a run has used so far, as its CLI tells it. */
export interface Usage {
  /** The key is '' where the CLI names no model. */
  tokensByModel: Map<string, Tokens>;
  /** Dollars as printed, before any check. Unset unless they cover all of the tokens. */
  usd?: number;
  /** Dollars printed for only part of the run. The rails count at least this much. */
  partialUsd?: number;
  /** The CLI's guess for a model that it has no price for, which is at best an estimate. */
  guessedUsd?: number;
  /** Copilot's AI credits. */
  credits?: number;
}

export interface Exit {
  code: number | null;
  signal: string | null;
}

/** How a run ended, judged from its output and its exit. Each `detail` is a sentence for a person. */
export type Verdict =
  | { kind: 'succeeded'; detail: string }
  | { kind: 'failed'; detail: string }
  /** It never reached the MCP endpoint, or was denied its tools. */
  | { kind: 'no_tools'; detail: string }
  /** The CLI stopped at the budget that it was given. */
  | { kind: 'over_budget'; detail: string }
  /** The model service is down or rate limited. `resetAt` is in epoch milliseconds. */
  | { kind: 'service_busy'; detail: string; resetAt?: number }
  /** A bad key or an empty balance, which only a person can mend. */
  | { kind: 'service_refused'; detail: string };

export interface ReaderContext {
  runDir: string;
  /** The launch's environment, or an empty one when a stored transcript is read after a crash. */
  env: Record<string, string>;
  /** A resident's conversation as it was before this run. */
  earlier?: Conversation;
}

/** Follows one run's output. No method throws, and memory does not grow with the output. */
export interface Reader {
  /** Takes one whole line, with secrets already masked. */
  read(line: string, stream: 'stdout' | 'stderr'): void;
  /** Reads usage that the CLI keeps in a file. Called every 100 ms while it runs, and once after. */
  poll?(): Promise<void>;
  /** What this run added, also where the CLI prints the totals of a longer conversation. */
  usage(): Usage;
  /** The conversation that the output names, and its total where only the output has that. */
  conversation(): Partial<Pick<Conversation, 'id' | 'total'>>;
  /** True once the CLI has printed its final result, and until it shows that it has gone back to work. */
  finished(): boolean;
  /** True while a tool call is open, when silence does not count as idleness. */
  inToolCall(): boolean;
  /** `reachedMcp` tells whether the Tower saw this run's token. */
  verdict(exit: Exit, reachedMcp: boolean): Verdict;
}

/** A transcript line as people read it. */
export type Message =
  | { kind: 'text' | 'thinking' | 'notice' | 'error'; text: string }
  | { kind: 'tool_call'; id: string; name: string; input: string }
  | { kind: 'tool_result'; id: string; text: string; failed: boolean }
  /** A line that no reader understands. */
  | { kind: 'raw'; text: string };

export interface LaunchRequest {
  agent: AgentSettings;
  instructions: string;
  payload: string;
  mcpUrl: string;
  /** The child's environment so far: the minimum, the `env_from` values and the `LAYOVER_*` variables. */
  env: Record<string, string>;
  /** A folder that belongs to this run. It is made only if the launch has files. */
  runDir: string;
  factoryDir: string;
  /** The folder in which the process starts. */
  cwd: string;
  /** What is left to spend, for a CLI that has a budget flag. */
  budget?: Micros;
  /** The id of the conversation to continue. */
  conversation?: string;
}

export interface Launch {
  command: string;
  args: string[];
  /** The child's whole environment. */
  env: Record<string, string>;
  /** Written before the process starts, by path inside `runDir`. None holds a secret. */
  files: Record<string, string>;
  /** Symbolic links to make beside the files: the target of each path inside `runDir`. */
  links?: Record<string, string>;
  stdin: string;
  /** The gentlest way to end the CLI that still makes it print its cost. */
  stop: { signal: 'SIGINT' | 'SIGTERM'; group: boolean };
}
