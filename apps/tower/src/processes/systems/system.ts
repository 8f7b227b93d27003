/** Every process of a run inherits this variable, so it can be found without a stored pid. */
export const RUN_MARK = 'LAYOVER_RUN_ID';

/** The start time of a process that ended before it could be read. It equals no real one. */
export const UNKNOWN_START = 'unknown';

export interface ProcessIdentity {
  pid: number;
  /** Opaque. It differs between any two processes that have had this pid, also across reboots. */
  startedAt: string;
}

export interface ProcessRow extends ProcessIdentity {
  /** Absent if the parent is not known to be the process that has this pid now. */
  parent?: number;
  /** The process group. */
  group?: number;
  /** The widest set that only its leader's descendants can join: the session, or else the group. */
  session?: number;
  /** The value of `RUN_MARK` in its environment. */
  runId?: string;
  /** Names of the channels behind its stdout and stderr. */
  outputs?: string[];
}

/** A process that has just been spawned as the first of a run. */
export interface FollowedProcess {
  startedAt: string;
  outputs: string[];
  /** Asked once the process has exited. False spares a scan of the whole machine. */
  mayHaveLeftovers(): boolean;
  release(): void;
}

/** All that differs between operating systems in finding, identifying and ending processes. */
export interface ProcessSystem {
  /** Without signals and process groups, a process can only be killed. */
  hasSignals: boolean;
  machineId(): Promise<string>;
  /** Every live process. Zombies are not live. */
  list(): Promise<ProcessRow[]>;
  /** Signals one process from a recent list. One that has gone meanwhile is no error. */
  signal(target: ProcessIdentity, signal: NodeJS.Signals): void;
  /** A shortcut where a system has one. Must be called in the same tick as the spawn. */
  follow?(runId: string, pid: number): FollowedProcess;
}
