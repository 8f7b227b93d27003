import { setTimeout } from 'node:timers/promises';
import type { GlobalOptions } from '../action.ts';
import { type Connection, withTower } from '../connection/connect.ts';
import { isOutage } from '../connection/failures.ts';
import { printNote, toJson } from '../output.ts';
import { formatLine, formatRaw, type Line } from '../views/transcript.ts';

const followEveryMs = 200;

interface Options extends GlobalOptions {
  follow?: boolean;
  raw?: boolean;
}

/** Waits for the reader, so that nothing piles up here. False means that it has gone. */
const write = (text: string): Promise<boolean> =>
  new Promise((resolve) => process.stdout.write(text, (error) => resolve(!error)));

/** With --json, a transcript is one document, and one that is followed is a JSON value a line. */
function formatFor({ json, follow, raw }: Options, id: string) {
  if (!json) return { head: '', line: raw ? formatRaw : formatLine, foot: '' };
  if (follow) return { head: '', line: (line: Line) => `${toJson(line)}\n`, foot: '' };
  const line = (line: Line) => `${line.offset === 0 ? '' : ','}\n${toJson(line)}`;
  return { head: `{"id":${toJson(id)},"lines":[`, line, foot: '\n]}\n' };
}

export async function run(options: Options, id: string): Promise<void> {
  const format = formatFor(options, id);
  let offset = 0;
  let sizeAtStart: number | undefined;

  // Pages are asked for one at a time: a subscription would send them faster than a pager takes them.
  async function copy({ api, visiting }: Connection): Promise<true> {
    for (;;) {
      const { lines, next, size, live } = await api.runs.transcript.query({ id, offset });
      const head = sizeAtStart === undefined ? format.head : '';
      sizeAtStart ??= size;
      if (!(await write(head + lines.map(format.line).join('')))) return true;
      const caughtUp = next === offset || next >= (options.follow ? size : sizeAtStart);
      offset = next;
      if (!caughtUp) continue;
      if (!options.follow || !live) return true;
      if (visiting) {
        printNote('No Tower is serving this data folder, so the run cannot be followed.');
        return true;
      }
      await setTimeout(followEveryMs);
    }
  }

  // The Tower of `layover run` leaves as its last run ends, and the rest is then read without it.
  async function resumeAfter(error: unknown): Promise<false> {
    if (sizeAtStart === undefined || !isOutage(error) || (options.url && !options.follow)) throw error;
    return setTimeout(followEveryMs, false as const);
  }
  while (!(await withTower(options, copy).catch(resumeAfter)));
  await write(format.foot);
}
