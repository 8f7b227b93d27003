import { type Client, createClient } from '../../api/client.ts';
import { dataFolderPath } from '../../data-folder.ts';
import { LayoverError } from '../../errors.ts';
import { findServing, towerIdOf } from '../../tower-files.ts';
import type { GlobalOptions } from '../action.ts';
import { explainFailure } from './failures.ts';
import { type Address, joinOrOpen, locateTower } from './locate.ts';

export interface Connection extends Address {
  api: Client;
  /** No Tower is serving: one was opened for this command, and it starts nothing. */
  visiting: boolean;
  /** The factory that the command is about. Undefined leaves it to the Tower, which takes its only one. */
  factory(): Promise<string | undefined>;
}

type Work<T> = (connection: Connection) => Promise<T>;

async function chooseFactory(api: Client, { factory, config }: GlobalOptions) {
  if (factory !== undefined) return factory;
  const { items } = await api.factories.list.query();
  if (items.length < 2) return items[0]?.name;
  const { loadFactory } = await import('@layover/config');
  const local = loadFactory(config).definition?.name;
  return items.find(({ name }) => name === local)?.name;
}

export async function withAddress<T>(
  options: GlobalOptions,
  address: Address,
  work: Work<T>,
  visiting = false,
) {
  const api = createClient(address);
  try {
    return await work({ ...address, api, visiting, factory: () => chooseFactory(api, options) });
  } catch (error) {
    throw explainFailure(error, address);
  }
}

function noTower(dataDir: string): LayoverError {
  const cause = findServing(dataDir)
    ? `The Tower that served ${dataDir} went away without being stopped.`
    : `No Tower is serving ${dataDir}.`;
  const fix = 'Start one with `layover serve`, or do one job with `layover run NAME BODY`.';
  return new LayoverError(
    'unavailable',
    `${cause} ${fix} For a Tower elsewhere, give --url, --config or --data-dir.`,
  );
}

/** For a command that is of no use without a Tower that is serving. */
export async function withLiveTower<T>(options: GlobalOptions, work: Work<T>): Promise<T> {
  const address = await locateTower(options);
  if (!address) throw noTower(dataFolderPath(options));
  return withAddress(options, address, work);
}

/** Does `work` on the Tower that the options name. If the data folder has none, one is opened for the duration. */
export async function withTower<T>(options: GlobalOptions, work: Work<T>): Promise<T> {
  if (options.url) return withLiveTower(options, work);
  const dataDir = dataFolderPath(options);
  const { serving, opened } = await joinOrOpen(dataDir, async () => {
    if (!towerIdOf(dataDir)) throw noTower(dataDir);
    return (await import('./own-tower.ts')).visit(dataDir);
  });
  if (serving) return withAddress(options, serving, work);
  try {
    return await withAddress(options, { url: opened.url, token: opened.localToken }, work, true);
  } finally {
    await opened.stop();
  }
}
