/** Millionths of a dollar. Money is always an integer. */
export type Micros = number;

/** What a version stores: the factory's file and every prompt file it can reach. */
export interface Source {
  /** The factory's folder, absolute. Relative paths in the file start here. */
  dir: string;
  /** The definition's key in `files`, such as `layover.toml`. */
  main: string;
  /** Text by path relative to `dir`, with forward slashes, LF line ends and no byte-order mark. */
  files: Record<string, string>;
}

/** A factory with every default filled in. Folders are absolute. */
export interface Definition {
  source: Source;
  name: string;
  workDir: string;
  promptDir: string;
  httpAddr: string;
  retentionMs: number;
  timezone?: string;
  workspace: { repo?: string; branch?: string; setup?: string[]; copy: string[]; keepMs: number };
  defaults: Defaults;
  /** A `limit` of null means that there is none. */
  reserve: { limit: Micros | null; windowMs: number };
  rates: Map<string, Rate>;
  copilot: { usdPerCredit: number };
  learnings: {
    provisionalRuns: number;
    confirmAfter: number;
    maxChars: number;
    maxPerRun: number;
    keepLapsedMs: number;
  };
  flags: Map<string, Flag>;
  runners: Map<string, Runner>;
  agents: Map<string, Agent>;
  pipelines: Map<string, Pipeline>;
  routes: Route[];
  notify: Notify[];
}

export interface Defaults {
  maxHops: number;
  fuel: Micros;
  /** When unset, 5% of the itinerary's Fuel. */
  fuelFloor?: Micros;
  maxRuns: number;
  timeoutMs: number;
  idleTimeoutMs: number;
  stopGraceMs: number;
  maxRecoveryAttempts: number;
  recoveryBackoffMs: number;
  maxConcurrentRuns: number;
  maxSpawnGenerations: number;
  maxSpawns: number;
  /** What a poll is given. Each agent's own list has these in it. */
  envFrom: EnvName[];
}

/** Dollars per million tokens. */
export interface Rate {
  input: number;
  output: number;
  cacheRead: number;
  cacheWrite: number;
}

export interface Flag {
  default: boolean;
  description?: string;
}

export const cliNames = ['claude', 'codex', 'copilot', 'gemini', 'opencode'] as const;
export type CliName = (typeof cliNames)[number];

/** Values that a JSON line must have, by dotted path. */
export type FieldMatch = Record<string, string | number | boolean>;

/** Dotted paths into the JSON lines that satisfy `match`. */
export interface CostFields {
  match: FieldMatch;
  usd?: string;
  input?: string;
  output?: string;
  cacheRead?: string;
  cacheWrite?: string;
  cumulative: boolean | 'conversation';
}

export interface ErrorFields {
  failed: FieldMatch[];
  carriedOn: FieldMatch[];
  requestId?: string;
}

export interface PresetRunner {
  kind: 'preset';
  name: string;
  cli: CliName;
  args: string[];
}

export interface CommandRunner {
  kind: 'command';
  name: string;
  command: string[];
  /** `prefix` goes in front of the flag's value, as in `@` for a CLI that takes `@file`. */
  mcp?: { flag: string; format: 'claude_json' | 'codex_toml'; prefix: string };
  /** Filled in when the command names a known CLI. Unset when the cost cannot be read. */
  cost?: CliName | 'none' | CostFields;
  /** Filled in when the command names a known CLI. */
  providerErrors: CliName | 'none' | ErrorFields;
  /** The dotted path of the conversation's id in its JSON lines. */
  conversation?: string;
}

export type Runner = PresetRunner | CommandRunner;

export interface EnvName {
  name: string;
  optional: boolean;
}

export type McpServer = { name: string; env: Record<string, string>; envFrom: EnvName[] } & (
  | { kind: 'stdio'; command: string[] }
  /** Header values are templates, such as `Bearer ${NAME}`. */
  | { kind: 'http'; url: string; headersFrom: Record<string, string> }
);

export interface Agent {
  name: string;
  description?: string;
  purpose?: string;
  runner: Runner;
  model?: string;
  effort?: string;
  context?: string;
  args: string[];
  /** `file` is a key of `Source.files`. */
  prompt: { text: string } | { file: string };
  access: 'read-write' | 'read-only';
  entry: boolean;
  resident: boolean;
  recovery: 'automatic' | 'manual' | 'never';
  fuel?: Micros;
  timeoutMs?: number;
  maxConcurrent?: number;
  /** The names from `[defaults]`, then the agent's own. */
  envFrom: EnvName[];
  /** Set only when the agent names a folder of its own. */
  workDir?: string;
  mcpServers: McpServer[];
}

export type Schedule = { everyMs: number } | { cron: string };

export interface Webhook {
  secretFrom: string;
  events: string[];
  /** For each dotted path, the values of which the event must have one. */
  when: Record<string, (string | number | boolean)[]>;
  body?: string;
  key?: string;
  topic?: string;
  ref?: string;
  wakeOnly: boolean;
}

export interface Pipeline {
  name: string;
  description?: string;
  /** Unset only where `resumes` is true. */
  entry?: string;
  schedule?: Schedule;
  poll?: string[];
  /** Set wherever `poll` is. */
  pollTimeoutMs?: number;
  webhook?: Webhook;
  overlap: 'skip' | 'allow';
  workspace: 'shared' | 'per-itinerary';
  resumes: boolean;
  routesFrom: string[];
  /** The factory's flags and the pipeline's own. */
  flags: Map<string, Flag>;
  mustReach: string[];
  maxHops?: number;
  fuel?: Micros;
  maxRuns?: number;
  timeoutMs?: number;
  reserve?: Micros;
  maxConcurrentRuns?: number;
  agents: Map<string, { model?: string; effort?: string; context?: string; args: string[] }>;
}

export interface Route {
  /** Its position in the file. */
  index: number;
  from: string[];
  to: string[];
  mode: 'async' | 'spawn';
  join?: 'all' | 'any' | 'dispatched';
  timeoutMs?: number;
  /** Unset on a route that serves every itinerary. */
  pipelines?: string[];
  approval: boolean;
}

export const inboxKinds = [
  'help',
  'approval',
  'held',
  'stalled',
  'failed',
  'interrupted',
  'runner_paused',
  'reserve',
  'skipping',
  'incident',
  'learning',
  'version',
] as const;

export const notifyEvents = [...inboxKinds, 'finished'] as const;
export type NotifyEvent = (typeof notifyEvents)[number];

export interface Notify {
  urlFrom: string;
  format: 'json' | 'slack';
  secretFrom?: string;
  /** Unset means every kind of inbox item. */
  on?: string[];
}
