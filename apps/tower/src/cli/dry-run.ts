import { lockFolder } from '@layover/db/lock';
import type { Outputs } from '../api/client.ts';
import { dataFolderPath } from '../data-folder.ts';
import { counted } from '../text.ts';
import { towerIdOf } from '../tower-files.ts';
import type { GlobalOptions } from './action.ts';
import { type Connection, withAddress, withLiveTower } from './connection/connect.ts';
import { joinOrOpen } from './connection/locate.ts';
import { oneLine, printJson } from './output.ts';
import { printWrapped } from './views/layout.ts';
import { usd } from './views/words.ts';

type Forecast = Outputs['factories']['foresee'];
type Options = GlobalOptions & { acknowledge?: boolean };

export interface Request {
  name: string;
  body: string;
  flags?: Record<string, boolean>;
}

/** Opens the database with no Tower around it, since even a visiting one would settle what a crash left. */
async function foreseeHere(options: Options, dataDir: string, request?: Request): Promise<Forecast> {
  const [{ foresee }, { loadDefinition }, { databaseUrl, requireStoredWork }, { openDatabase }] =
    await Promise.all([
      import('../factories/foresee.ts'),
      import('./load-definition.ts'),
      import('./connection/own-tower.ts'),
      import('@layover/db'),
    ]);
  const place = { dataDir, env: process.env, now: Date.now };
  const question = {
    factory: options.factory,
    starting: loadDefinition(options.config),
    trigger: request && ({ ...request, origin: 'trigger', by: 'dry run' } as const),
  };
  if (!towerIdOf(dataDir) && !databaseUrl) return foresee(place, question);
  requireStoredWork(dataDir);
  const lock = await lockFolder(dataDir);
  try {
    const database = await openDatabase({ url: databaseUrl, dataDir, log: () => {} });
    return await foresee({ ...place, db: database.db }, question).finally(database.close);
  } finally {
    lock.release();
  }
}

async function forecastFor(options: Options, trigger?: Request): Promise<Forecast> {
  const ask = async ({ api, factory }: Connection) =>
    api.factories.foresee.mutate({ factory: await factory(), trigger });
  if (options.url) return withLiveTower(options, ask);
  const dataDir = dataFolderPath(options);
  const { serving, opened } = await joinOrOpen(dataDir, () => foreseeHere(options, dataDir, trigger));
  return serving ? withAddress(options, serving, ask) : opened;
}

function* sentences({ factory, push, settles, trigger, ticks, starts, waits, alreadyRunning }: Forecast) {
  if (push?.changed) yield `Would make the file the active version of ${factory}.`;
  for (const { id, agent } of settles)
    yield `Would settle ${id} of ${agent} as interrupted: its Tower went away.`;
  for (const { pipeline, skipped } of ticks)
    yield `Would ${skipped ? 'skip' : 'take'} the tick of ${pipeline} that is due.`;
  if (trigger) {
    yield `Would open an itinerary at ${trigger.entry}, with ${counted(trigger.maxHops, 'Hop')}, ${counted(trigger.maxRuns, 'run')} and ${usd(trigger.fuelUsd)} of Fuel.`;
  }
  for (const { agent, runner, model, title, reservedUsd, refusal } of starts) {
    const how = `runner ${runner}${model ? `, ${model}` : ''}, reserving ${usd(reservedUsd)}`;
    yield refusal
      ? `Would refuse to start ${agent}: ${refusal}`
      : `Would start ${agent} (${how}) for “${title}”.`;
  }
  for (const { agent, title, reason } of waits)
    yield `Would not yet start ${agent} for “${title}”. ${reason}`;
  if (alreadyRunning > 0) yield `Would wait for ${counted(alreadyRunning, 'live run')}.`;
  else if (starts.length + waits.length === 0) yield 'Would start nothing: the factory is quiet.';
}

export async function dryRun(options: Options, request?: Request): Promise<number> {
  const forecast = await forecastFor(options, request);
  const refused = forecast.push?.needsAcknowledgement && !options.acknowledge;
  if (options.json) printJson({ dryRun: true, ...forecast });
  else {
    if (refused)
      printWrapped('Would refuse: the factory is dangerous, as `layover explain` shows. With --acknowledge:');
    for (const sentence of sentences(forecast)) printWrapped(oneLine(sentence));
    printWrapped('This was a dry run: nothing was started or stored.');
  }
  return refused ? 1 : 0;
}
