import { type Client, isTRPCClientError } from '../../api/client.ts';
import { LayoverError } from '../../errors.ts';
import type { GlobalOptions } from '../action.ts';
import { allPages } from '../connection/all-pages.ts';
import { withTower } from '../connection/connect.ts';
import { oneLine, plain, print, printJson } from '../output.ts';
import { changesInWords, showDiff } from '../views/changes.ts';
import { type Family, printFamily } from '../views/family.ts';
import { printTable, printWrapped } from '../views/layout.ts';
import { printReport, printStory, runLine } from '../views/story.ts';
import { costInWords, dim, usd, when } from '../views/words.ts';

interface Options extends GlobalOptions {
  payload?: boolean;
  diff?: boolean;
  all?: boolean;
}

async function showPayload(api: Client, { json }: Options, id: string): Promise<void> {
  const { payload } = await api.runs.payload.query({ id });
  if (json) return printJson({ id, payload });
  if (payload === null) {
    throw new LayoverError(
      'not_found',
      `${id} has no payload, as its process has not started. \`layover show ${id}\` says why.`,
    );
  }
  print(plain(payload));
}

async function showRun(api: Client, { json }: Options, id: string): Promise<void> {
  const run = await api.runs.show.query({ id });
  if (json) return printJson(run);
  const { input, output, cacheRead, cacheWrite } = run.tokens;
  const charged = run.chargedUsd > run.cost.usd ? `; the rails count ${usd(run.chargedUsd)}` : '';
  const facts = {
    Itinerary: `${run.itineraryId}, hop ${run.hop}`,
    Runner: [run.runner, run.model].filter(Boolean).join(', '),
    Started: run.startedAt && when(run.startedAt),
    Cost: `${costInWords(run.cost)}${charged}`,
    Tokens:
      input + output + cacheRead + cacheWrite > 0 &&
      `${input} in, ${output} out, ${cacheRead} cache read, ${cacheWrite} cache write`,
    Folder: run.workspace?.folder,
    Branch: run.workspace?.branch,
    Changes: changesInWords(run),
    Transcript: `layover logs ${run.id}`,
  };
  printWrapped(runLine(run));
  printWrapped(oneLine(run.detail), 2);
  print();
  printTable(Object.entries(facts).flatMap(([name, value]) => (value ? [[dim(name), oneLine(value)]] : [])));
  for (const report of run.reports) printReport('\nReport:', report);
}

async function familyOf(api: Client, id: string): Promise<Family> {
  const items = await allPages((page) => api.itineraries.family.query({ id, ...page }));
  return { items, cost: (await api.itineraries.family.query({ id, limit: 1 })).cost };
}

async function showItinerary(api: Client, { json }: Options, id: string): Promise<void> {
  const itinerary = await api.itineraries.show.query({ id });
  if (json) return printJson(itinerary);
  printStory(itinerary);
  const family = await familyOf(api, itinerary.id).catch((error) => {
    // A family can span pipelines, so a limited token is shown none.
    if (!isTRPCClientError(error) || error.data?.code !== 'FORBIDDEN') throw error;
  });
  if (!family || family.items.length === 1) return;
  print();
  printFamily(family);
}

async function showFamily(api: Client, { json }: Options, id: string): Promise<void> {
  const { rootId } = await api.itineraries.show.query({ id });
  const family = await familyOf(api, rootId);
  const itineraries = [];
  for (const member of family.items) itineraries.push(await api.itineraries.show.query({ id: member.id }));
  if (json) return printJson({ rootId, cost: family.cost, itineraries });
  for (const itinerary of itineraries) {
    printStory(itinerary);
    print();
  }
  printFamily(family);
}

export const run = (options: Options, id: string): Promise<void> =>
  withTower(options, async ({ api }) => {
    if (options.payload) return showPayload(api, options, id);
    if (options.diff) return showDiff(api, options, id);
    if (options.all) return showFamily(api, options, id);
    if (id.startsWith('run_')) return showRun(api, options, id);
    return showItinerary(api, options, id);
  });
