import { toMicros, toUsd } from '@layover/config';
import type { Client } from '../api/client.ts';
import { allPages } from '../cli/connection/all-pages.ts';
import { succeeded } from '../cli/connection/watch.ts';
import { must } from '../engine/state.ts';

export const inboxOf = async (api: Client, filter: { settled: boolean }) =>
  (await allPages((page) => api.inbox.list.query({ ...filter, ...page }))).reverse();

/** A rehearsal's Tower is gone by the time that anyone reads of it, so its commands would lead nowhere. */
const withoutCommands = (text: string): string =>
  text
    .split(/(?<=\.) /)
    .filter((sentence) => !sentence.includes('`layover '))
    .join(' ');

/** What happened in a rehearsal. Its state is that of the first itinerary that did not finish, if there is one. */
export async function accountOf(api: Client, refusals: Map<string, string[]>, skippedMs: number) {
  const listed = (await allPages(api.itineraries.list.query)).reverse();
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
