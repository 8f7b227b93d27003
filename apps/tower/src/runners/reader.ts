import type { Cli, Meter, Monitor } from './clis/types.ts';
import { parseObject, shownAt } from './json.ts';
import { excerpt } from './trouble.ts';
import type { Exit, Reader, Usage, Verdict } from './types.ts';

export interface ReaderParts {
  cli?: Cli;
  meter?: Meter;
  monitor?: Monitor;
  /** A preset must reach the MCP endpoint and print a final result. A command need only exit 0. */
  isPreset: boolean;
  /** The dotted path of the conversation's id. */
  idAt?: string;
}

const maxOpenCalls = 256;
const stderrLines = 8;
/** An id goes into an argument and a file's name, so it must not pass for an option or a path. */
const plainId = /^\w[\w.:-]{0,199}$/;

const describeExit = ({ code, signal }: Exit): string =>
  signal ? `was ended by ${signal}` : `exited with code ${code ?? 'unknown'}`;

/** A slice would keep the whole of a long line alive. */
const copyOfStart = (text: string, length: number): string => Buffer.from(text.slice(0, length)).toString();

export function createReader({ cli, meter, monitor, isPreset, idAt }: ReaderParts): Reader {
  const openCalls = new Set<string>();
  const stderr: string[] = [];
  let conversationId = '';
  let sawEvent = false;
  let modelAnswered = false;
  let polling = Promise.resolve();
  const trouble = (exit: Exit) => monitor?.trouble(exit, stderr.join('\n'));

  function followMessages(event: object): void {
    for (const message of cli?.messages(event) ?? []) {
      modelAnswered ||=
        message.kind === 'text' || message.kind === 'thinking' || message.kind === 'tool_call';
      if (message.kind === 'tool_result') openCalls.delete(message.id.slice(0, 200));
      if (message.kind === 'tool_call' && openCalls.size < maxOpenCalls)
        openCalls.add(message.id.slice(0, 200));
    }
  }

  function usage(): Usage {
    const used: Usage = meter?.usage() ?? { tokensByModel: new Map() };
    if (!cli || !meter || modelAnswered || used.tokensByModel.size > 0) return used;
    // A run that was turned away before its first answer cost nothing, and must not be charged its reservation.
    const kind = trouble({ code: 1, signal: null })?.kind;
    return kind && kind !== 'failed' ? { ...used, usd: used.usd ?? 0 } : used;
  }

  function verdict(exit: Exit, reachedMcp: boolean): Verdict {
    const found = trouble(exit);
    if (found) return found;
    const subject = cli?.title ?? 'The command';
    const finished = monitor?.finished() ?? false;
    // A CLI that hangs after its final result is ended by a signal, which some turn into an exit code.
    const endedAfterResult = finished && (exit.signal !== null || exit.code === 130 || exit.code === 143);
    if (exit.code !== 0 && !endedAfterResult) {
      const said = stderr.length > 0 ? ` It last said: ${excerpt(stderr.slice(-3).join(' '))}` : '';
      if (isPreset && !reachedMcp && !sawEvent && !exit.signal) {
        const detail = `${subject} ${describeExit(exit)} before it reached Layover's MCP endpoint.${said}`;
        return { kind: 'no_tools', detail };
      }
      return { kind: 'failed', detail: `${subject} ${describeExit(exit)}.${said}` };
    }
    if (isPreset && !reachedMcp) {
      const detail = `${subject} never reached Layover's MCP endpoint, so the agent had no tools. Check that no proxy, argument or CLI setting keeps it from that address.`;
      return { kind: 'no_tools', detail };
    }
    if (isPreset && !finished) return { kind: 'failed', detail: `${subject} exited without a final result.` };
    return {
      kind: 'succeeded',
      detail: `${subject} ${finished ? 'finished its work' : describeExit(exit)}.`,
    };
  }

  return {
    read(line, stream) {
      if (stream === 'stderr') {
        if (line.trim() !== '' && stderr.push(copyOfStart(line, 500)) > stderrLines) stderr.shift();
        // An agent CLI's stderr can quote anything. A table may describe a CLI that reports there.
        if (cli) return;
      }
      const event = (meter ?? monitor ?? idAt) && parseObject(line);
      if (!event) return;
      sawEvent = true;
      if (idAt) conversationId = shownAt(event, idAt) || conversationId;
      meter?.read(event);
      monitor?.read(event);
      followMessages(event);
    },
    // Polls take turns, and a file that is not there yet is tried again by the next.
    poll: meter?.poll && (() => (polling = polling.then(() => meter.poll?.()).catch(() => {}))),
    usage,
    conversation() {
      const id = conversationId || (meter?.conversationId?.() ?? '');
      return plainId.test(id) ? { id, total: meter?.total?.() } : {};
    },
    finished: () => monitor?.finished() ?? false,
    inToolCall: () => openCalls.size > 0 || (monitor?.mayBeInToolCall?.() ?? false),
    verdict,
  };
}
