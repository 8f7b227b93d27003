import { setTimeout } from 'node:timers/promises';
import { type Scan, scan } from './scan.ts';
import { system } from './systems/current.ts';
import { maySignal } from './systems/signal.ts';
import type { ProcessIdentity, ProcessRow } from './systems/system.ts';

/** Only a process stuck in the kernel, or one of another user, outlasts this many kills. */
const MAX_KILL_ROUNDS = 60;
const MAX_PAUSE_MS = 100;

export interface Clues {
  runId: string;
  identity?: ProcessIdentity;
  /** The first process was alive a moment ago, so its session cannot have passed to a stranger yet. */
  isFresh?: boolean;
  outputs?: string[];
}

/** The processes of one run. It remembers those it has seen, as they may lose what gave them away. */
export class ProcessTree {
  readonly #clues: Clues;
  #known: ProcessIdentity[];
  /** Sessions that a process of the run founded, and that had members when last seen. */
  #sessions: ProcessIdentity[];

  constructor(clues: Clues) {
    this.#clues = clues;
    this.#known = clues.identity ? [clues.identity] : [];
    this.#sessions = clues.isFresh ? this.#known : [];
  }

  membersIn({ byPid, childrenOf, inSession, markedAs, writingTo }: Scan): ProcessRow[] {
    const { runId, identity, outputs = [] } = this.#clues;
    const members = new Set<ProcessRow>();
    const sessions = new Map<number, ProcessIdentity>();
    const add = (rows: ProcessRow[]) => {
      for (const row of rows) if (maySignal(row.pid)) members.add(row);
    };
    const addSession = (leader: ProcessIdentity) => {
      const holder = byPid.get(leader.pid);
      const isReused = holder && holder.startedAt !== leader.startedAt;
      if (isReused || !maySignal(leader.pid) || sessions.has(leader.pid)) return;
      if (inSession(leader.pid).length > 0) sessions.set(leader.pid, leader);
      add(inSession(leader.pid));
    };

    add(markedAs(runId));
    add(outputs.flatMap(writingTo));
    for (const { pid, startedAt } of this.#known) {
      const row = byPid.get(pid);
      if (row?.startedAt === startedAt) add([row]);
    }
    this.#sessions.forEach(addSession);
    // A set's iteration reaches what is added on the way.
    for (const member of members) {
      add(childrenOf(member.pid));
      if (member.session === member.pid) addSession(member);
      // A dead leader's number proves nothing until a process of the run is found under it.
      else if (identity && member.session === identity.pid) addSession(identity);
    }

    this.#known = [...members];
    this.#sessions = [...sessions.values()];
    return [...members];
  }

  async members(): Promise<ProcessRow[]> {
    return this.membersIn(await scan());
  }

  /** Asks every process to end, and waits at most `ms` for that. */
  async askToEnd(ms: number): Promise<void> {
    const deadline = performance.now() + ms;
    for (const member of await this.members()) system.signal(member, 'SIGTERM');
    for (let round = 0; performance.now() < deadline && (await this.members()).length > 0; round++)
      await pause(round);
  }

  /** Kills until a scan finds nothing, since a process may fork between a scan and its kill. */
  async kill(): Promise<boolean> {
    for (let round = 0; round < MAX_KILL_ROUNDS; round++) {
      try {
        const members = await this.members();
        if (members.length === 0) return true;
        for (const member of members) system.signal(member, 'SIGKILL');
      } catch {
        // A scan fails when the machine is short of descriptors or processes, which may pass.
      }
      await pause(round);
    }
    return false;
  }
}

export const pause = (round: number): Promise<void> => setTimeout(Math.min(2 ** round, MAX_PAUSE_MS));
