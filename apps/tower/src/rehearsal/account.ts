import { toMicros, toUsd } from '@layover/config';
import type { Client } from '../api/client.ts';
import { succeeded } from '../cli/connection/watch.ts';
import { must } from '../engine/state.ts';

type Page<Item> = { items: Item[]; nextCursor: string | null };

async function oldestFirst<Item>(query: (cursor?: string) => Promise<Page<Item>>): Promise<Item[]> {
  const items: Item[] = [];
  let cursor: string | undefined;
  do {
    const page = await query(cursor);
    items.push(...page.items);
    cursor = page.nextCursor ?? undefined;
  } while (cursor);
  return items.reverse();
}

export const inboxOf = (api: Client, filter: { settled: boolean }) =>
  oldestFirst((cursor) => api.inbox.list.query({ ...filter, cursor }));

/** A rehearsal's Tower is gone by the time that anyone reads of it, so its commands would lead nowhere. */
const withoutCommands = (text: string): string =>
  text
    .split(/(?<=\.) /)
    .filter((sentence) => !sentence.includes('`layover '))
    .join(' ');

/** What happened in a rehearsal. Its state is that of the first itinerary that did not finish, if there is one. */
export async function accountOf(api: Client, refusals: Map<string, string[]>, skippedMs: number) {
  const listed = await oldestFirst((cursor) => api.itineraries.list.query({ cursor }));
  const views = await Promise.all(listed.map(({ id }) => api.itineraries.show.query({ id })));
  const itineraries = views.map((view) => ({
    ...view,
    detail: withoutCommands(view.detail),
    runs: view.runs.map((run) => ({ ...run, refusals: refusals.get(run.id) ?? [] })),
  }));
  const { state, detail } = must(
    itineraries.find((each) => each.state !== 'finished') ?? itineraries[0],
    'itinerary',
  );
  const raised = [...(await inboxOf(api, { settled: true })), ...(await inboxOf(api, { settled: false }))];
  return {
    ok: views.every(succeeded),
    state,
    detail,
    path: itineraries.flatMap(({ runs }) => runs.map(({ agent }) => agent)),
    railsHit: [
      ...new Set(
        views.flatMap(({ flights, layovers, waiting, runs }) => [
          ...[...flights, ...layovers, ...waiting].flatMap(({ heldBy }) => heldBy ?? []),
          ...(runs.some(({ status }) => status === 'timed_out') ? ['timeout'] : []),
        ]),
      ),
    ],
    inbox: raised
      .filter(({ kind }) => kind !== 'version')
      .map(({ kind, summary, settledAt }) => ({
        kind,
        summary: withoutCommands(summary),
        open: settledAt === null,
      })),
    simulatedUsd: toUsd(views.reduce((total, { cost }) => total + toMicros(cost.usd), 0)),
    skippedMs,
    itineraries,
  };
}

export type Rehearsal = Awaited<ReturnType<typeof accountOf>>;
