import type { ItineraryView } from '../../api/client.ts';
import { dataFolderPath, ensureDataFolder } from '../../data-folder.ts';
import type { Commit } from '../../engine/engine.ts';
import { LayoverError } from '../../errors.ts';
import type { GlobalOptions } from '../action.ts';
import { type Connection, withAddress, withLiveTower } from '../connection/connect.ts';
import { joinOrOpen } from '../connection/locate.ts';
import { refuseIfOnlyWatched, untilQuiet } from '../connection/until-quiet.ts';
import { succeeded, watch } from '../connection/watch.ts';
import type { Request } from '../dry-run.ts';
import { plain, print, printJson, printNote, printWarning } from '../output.ts';
import { readText } from '../read-text.ts';
import { printOutcome } from '../views/story.ts';

interface RunOptions extends GlobalOptions {
  flag?: Record<string, boolean>;
  acknowledge?: boolean;
  confine: boolean;
  dryRun?: boolean;
}

const stoppedError = () =>
  new LayoverError(
    'unavailable',
    'The Tower was stopped, or stays out of reach. Nothing is lost: `layover run` goes on with what is left.',
  );

function report({ json }: RunOptions, itineraries: ItineraryView[], id: string | undefined): number {
  const main = itineraries.find((itinerary) => itinerary.id === id);
  const others = itineraries.filter((itinerary) => itinerary !== main);
  if (json) printJson({ ...(main && { itineraryId: id, ...main }), itineraries });
  else if (itineraries.length === 0)
    print('The factory is quiet: nothing was ready to run. `layover status` shows what waits.');
  else for (const itinerary of main ? [...others, main] : others) printOutcome(itinerary);
  return (main ? [main] : others).every(succeeded) ? 0 : 1;
}

async function work(
  options: RunOptions,
  { api }: Connection,
  factory: string | undefined,
  request?: Request,
  own?: { closing: AbortSignal; worked: Set<string> },
) {
  const id = request && (await api.itineraries.trigger.mutate({ factory, ...request })).itineraryId;
  if (id) printNote(`Started ${id}`);
  const look = untilQuiet(factory, [...(id ? [id] : []), ...(own?.worked ?? [])]);
  return report(
    options,
    await watch(options, look, own ? { signal: own.closing } : { ifGone: stoppedError }),
    id,
  );
}

/** A change on disk is not a push, so a Tower that is serving goes on with the version that it has. */
async function workOnServing(options: RunOptions, connection: Connection, request?: Request) {
  const { api, url } = connection;
  await refuseIfOnlyWatched(api);
  const { factory, version } = await api.factories.status.query({ factory: await connection.factory() });
  printNote(plain(`Using the Tower at ${url}.`));
  const { hashSource, loadFactory } = await import('@layover/config');
  const { definition } = loadFactory(options.config);
  if (definition?.name === factory && hashSource(definition.source) !== version.hash) {
    printNote(
      plain(`Its active version differs from ${options.config}. \`layover push\` makes the file active.`),
    );
  }
  return work(options, connection, factory, request);
}

async function startOwn(options: RunOptions) {
  const [{ loadToPush }, { passingTower, startWithSignals }] = await Promise.all([
    import('../load-to-push.ts'),
    import('../connection/own-tower.ts'),
  ]);
  const { name, source } = await loadToPush(options, printWarning);
  const factory = { source, acknowledge: options.acknowledge };
  // Work begins during start-up, and may be over before the first look at it.
  const worked = new Set<string>();
  function onCommit({ world, moved }: Commit): void {
    for (const { itineraryId } of world.liveRuns.values()) worked.add(itineraryId);
    for (const { id } of moved) worked.add(id);
  }
  const towerOptions = {
    ...passingTower(ensureDataFolder(options)),
    factory,
    confine: options.confine,
    onCommit,
  };
  return { name, worked, tower: await startWithSignals(towerOptions, printNote) };
}

export async function run(options: RunOptions, name?: string, text?: string): Promise<number> {
  const request =
    name === undefined ? undefined : { name, body: await readText(text ?? ''), flags: options.flag };
  if (options.dryRun) return (await import('../dry-run.ts')).dryRun(options, request);
  const onServing = (connection: Connection) => workOnServing(options, connection, request);
  if (options.url) return withLiveTower(options, onServing);
  const { serving, opened } = await joinOrOpen(dataFolderPath(options), () => startOwn(options));
  if (serving) return withAddress(options, serving, onServing);

  const { tower, worked } = opened;
  if (tower.isStopping()) {
    await tower.stopped;
    throw new LayoverError('unavailable', 'The Tower was stopped as it started, so nothing was triggered.');
  }
  try {
    return await withAddress(options, { url: tower.url, token: tower.localToken }, (connection) =>
      work(options, connection, options.factory ?? opened.name, request, { closing: tower.closing, worked }),
    );
  } catch (error) {
    throw tower.closing.aborted ? stoppedError() : error;
  } finally {
    await tower.stop();
  }
}
