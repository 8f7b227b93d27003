import { setTimeout } from 'node:timers/promises';
import type { GlobalOptions } from '../action.ts';
import { type Connection, withTower } from '../connection/connect.ts';
import { isOutage } from '../connection/failures.ts';
import { printNote, toJson } from '../output.ts';
import { formatLine, formatRaw, type Line } from '../views/transcript.ts';
import { bold } from '../views/words.ts';

const followEveryMs = 200;
const failuresWorthTelling = 10;

interface Options extends GlobalOptions {
  follow?: boolean;
  raw?: boolean;
}

/** A run, and how far it has been printed. `agent` is set where it is one of an itinerary's. */
interface Place {
  id: string;
  agent?: string;
  offset: number;
  sizeAtStart?: number;
  done?: boolean;
}

/** Waits for the reader, so that nothing piles up here. False means that it has gone. */
const write = (text: string): Promise<boolean> =>
  new Promise((resolve) => process.stdout.write(text, (error) => resolve(!error)));

/** With --json, a transcript is one document, and one that is followed is a JSON value a line. */
function formatFor({ json, follow, raw }: Options, { id, agent }: Place, isFirst: boolean) {
  if (!json) {
    const head = agent ? `${isFirst ? '' : '\n'}${bold(`==> ${agent} ${id}`)}\n` : '';
    return { head, line: raw ? formatRaw : formatLine, foot: '' };
  }
  if (follow) return { head: '', line: (line: Line) => `${toJson({ runId: id, ...line })}\n`, foot: '' };
  const line = (line: Line) => `${line.offset === 0 ? '' : ','}\n${toJson(line)}`;
  return {
    head: `${isFirst ? '' : ','}${toJson({ id, agent }).slice(0, -1)},"lines":[`,
    line,
    foot: '\n]}\n',
  };
}

/** Asks for one page at a time: a subscription would send them faster than a pager takes them. */
async function copyRun({ api, visiting }: Connection, options: Options, place: Place, isFirst: boolean) {
  const format = formatFor(options, place, isFirst);
  while (!place.done) {
    const { lines, next, size, live } = await api.runs.transcript.query({
      id: place.id,
      offset: place.offset,
    });
    const head = place.sizeAtStart === undefined ? format.head : '';
    place.sizeAtStart ??= size;
    const caughtUp = next === place.offset || next >= (options.follow ? size : place.sizeAtStart);
    const goesOn = options.follow && live;
    place.offset = next;
    place.done = caughtUp && (!goesOn || visiting);
    if (!(await write(head + lines.map(format.line).join('') + (place.done ? format.foot : ''))))
      return false;
    if (place.done && goesOn)
      printNote('No Tower is serving this data folder, so the run cannot be followed.');
    else if (caughtUp && goesOn) await setTimeout(followEveryMs);
  }
  return true;
}

export async function run(options: Options, id: string): Promise<void> {
  const isRun = id.startsWith('run_');
  const isDocument = !isRun && options.json && !options.follow;
  const places: Place[] = isRun ? [{ id, offset: 0 }] : [];
  let itineraryId: string | undefined;
  let failures = 0;

  /** Adds the itinerary's new runs, and says whether to look for more. */
  async function findRuns({ api, visiting }: Connection): Promise<boolean> {
    const itinerary = await api.itineraries.show.query({ id });
    if (isDocument && !itineraryId) await write(`{"id":${toJson(itinerary.id)},"runs":[\n`);
    itineraryId = itinerary.id;
    for (const { id, agent } of itinerary.runs.slice(places.length)) places.push({ id, agent, offset: 0 });
    return options.follow === true && !visiting && itinerary.state === 'working';
  }

  async function copy(connection: Connection): Promise<true> {
    for (;;) {
      const mayGrow = !isRun && (await findRuns(connection));
      for (const [index, place] of places.entries())
        if (!(await copyRun(connection, options, place, index === 0))) return true;
      if (!mayGrow) return true;
      await setTimeout(followEveryMs);
    }
  }

  // The Tower of `layover run` leaves as its last run ends, and the rest is then read without it.
  async function resumeAfter(error: unknown): Promise<false> {
    const hasBegun = itineraryId !== undefined || places[0]?.sizeAtStart !== undefined;
    if (!hasBegun || !isOutage(error) || (options.url && !options.follow)) throw error;
    if (++failures === failuresWorthTelling)
      printNote('The Tower is out of reach. Waiting for it to come back.');
    return setTimeout(followEveryMs, false as const);
  }

  while (!(await withTower(options, copy).catch(resumeAfter)));
  if (isDocument) await write(']}\n');
  else if (places.length === 0)
    printNote(`${itineraryId} has had no run. \`layover show ${itineraryId}\` says why.`);
}
