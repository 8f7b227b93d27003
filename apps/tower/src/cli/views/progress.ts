import type { ItineraryView } from '../../api/client.ts';
import { clip } from '../../text.ts';
import { oneLine, paint, printNote } from '../output.ts';
import { wrap } from './layout.ts';
import { cost, route, span, state } from './words.ts';

interface Event {
  /** An event is told once for each key. */
  key: string;
  at: string;
  text: string;
}

const faint = (text: string) => paint('dim', oneLine(text), process.stderr);

function* eventsOf({ id, flights, layovers, runs, reports, waiting }: ItineraryView): Generator<Event> {
  const now = new Date().toISOString();
  for (const flight of [...flights, ...layovers]) {
    const text = `${oneLine(route(flight))}  ${faint(clip(oneLine(flight.preview), 60))}`;
    yield { key: flight.id, at: flight.createdAt, text };
    if (flight.task === null && flight.detail) {
      yield {
        key: `${flight.id} ${flight.detail}`,
        at: now,
        text: oneLine(`${route(flight)}: ${flight.detail}`),
      };
    }
  }
  for (const [index, { agent, headline, createdAt }] of reports.entries()) {
    yield { key: `${id} report ${index}`, at: createdAt, text: oneLine(`${agent} reports: ${headline}`) };
  }
  for (const run of runs) {
    const agent = paint('bold', run.agent, process.stderr);
    if (run.startedAt) yield { key: run.id, at: run.startedAt, text: `${agent} started  ${faint(run.id)}` };
    else if (!run.endedAt)
      yield { key: `${run.id} waits`, at: run.createdAt, text: `${agent}: ${oneLine(run.detail)}` };
    if (!run.endedAt) continue;
    const facts = faint(`${span(run.startedAt ?? run.createdAt, run.endedAt)}, ${cost(run.cost)}`);
    const why = run.status === 'succeeded' ? '' : `  ${oneLine(run.detail)}`;
    yield {
      key: `${run.id} ended`,
      at: run.endedAt,
      text: `${agent} ${state(run.status, process.stderr)}  ${facts}${why}`,
    };
  }
  for (const { task, agent, reason } of waiting) {
    yield { key: `${id} ${task} ${reason}`, at: now, text: oneLine(`${agent}: ${reason}`) };
  }
}

/** Gives a function that prints, on stderr, whatever is new in an itinerary. */
export function createProgress(): (itinerary: ItineraryView) => void {
  const told = new Set<string>();
  return (itinerary) => {
    const news = [...eventsOf(itinerary)].filter(({ key }) => !told.has(key));
    for (const { key, at, text } of news.sort((a, b) => a.at.localeCompare(b.at))) {
      told.add(key);
      const time = new Date(at).toTimeString().slice(0, 8);
      printNote(`${faint(time)} ${wrap(text, time.length + 1, process.stderr).trimStart()}`);
    }
  };
}
