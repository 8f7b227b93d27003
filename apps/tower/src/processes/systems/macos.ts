import { ask } from './ask.ts';
import { sendSignal } from './signal.ts';
import { type ProcessRow, type ProcessSystem, RUN_MARK } from './system.ts';

const COLUMNS = ['pid', 'ppid', 'pgid', 'stat', 'lstart', 'command'].flatMap((name) => ['-o', `${name}=`]);
const LINE = /^ *(\d+) +(\d+) +(\d+) +(\S+) +(\w{3} \w{3} +\d+ [\d:]{8} \d{4}) +(.*)$/gm;
const MARK_ENTRY = new RegExp(` ${RUN_MARK}=(\\S+)`);
const MAX_ROUNDS = 3;

async function ps(...flags: string[]) {
  const lines = (await ask('/bin/ps', ['-A', '-ww', ...flags, ...COLUMNS])).matchAll(LINE);
  return [...lines]
    .filter(([, , , , state]) => !state?.startsWith('Z'))
    .map(([, pid, parent, group, , start = '', command = '']) => ({
      pid: Number(pid),
      parent: Number(parent),
      group: Number(group),
      startedAt: start.replace(/ +/g, '-'),
      command: command.trimEnd(),
    }));
}

/**
 * ps appends the environment to the arguments with nothing between them. A listing without it shows where
 * the arguments end, so that somebody's `grep` for a run's mark is not taken for part of that run.
 */
export async function listWithPs(environmentFlag: string): Promise<ProcessRow[]> {
  for (let round = 1; ; round++) {
    const full = await ps(environmentFlag);
    const commands = new Map((await ps()).map(({ pid, command }) => [pid, command]));
    let changedMeanwhile = false;
    const rows = full.map(({ command, ...row }) => {
      const args = commands.get(row.pid);
      const environment = args && command.startsWith(args) ? command.slice(args.length) : undefined;
      if (environment === undefined && MARK_ENTRY.test(command)) changedMeanwhile = true;
      return { ...row, session: row.group, runId: MARK_ENTRY.exec(environment ?? '')?.[1] };
    });
    if (!changedMeanwhile || round === MAX_ROUNDS) return rows;
  }
}

export const macos: ProcessSystem = {
  hasSignals: true,
  // A Mac's host name changes with the network. This id is unique to one boot of one machine.
  machineId: () => ask('/usr/sbin/sysctl', ['-n', 'kern.bootsessionuuid']),
  list: () => listWithPs('-E'),
  signal: ({ pid }, signal) => sendSignal(pid, signal),
};
